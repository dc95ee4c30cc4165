using System;
using System.Collections.Generic;
using System.Linq;

namespace Octway.Client
{
    /// <summary>What it takes to put a map again: its source, and the agents to index it for, as they were encoded.</summary>
    internal sealed class MapRecipe
    {
        // Of PutMap.
        private const int IndexField = 3;
        private const int ReplacesField = 4;

        // The most that a server takes in one put.
        private const int MostAgents = 64;

        // About what the objects that hold one map take.
        private const int OverheadBytes = 256;

        private readonly byte[] _source;
        private readonly byte[][] _agents;
        private readonly bool _isWhole;

        private MapRecipe(byte[] source, bool isWhole, string[] neededHashes, IEnumerable<byte[]> agents)
        {
            _source = source;
            _isWhole = isWhole;
            NeededHashes = neededHashes;
            // Distinct compares arrays by reference.
            _agents = agents.GroupBy(Convert.ToBase64String).Select(same => same.First()).Take(MostAgents).ToArray();
        }

        /// <summary>The version that it is an edit of, if any.</summary>
        public string[] NeededHashes { get; }

        public long Bytes => OverheadBytes + _source.Length + _agents.Sum(agent => (long)agent.Length);

        /// <summary>Leaves out Replaces, since by the time that this is put again, that map may be wanted.</summary>
        public static MapRecipe Of(PutMapRequest request, Call put)
        {
            var envelope = new WireReader(put.Body);
            envelope.Next();
            var source = new WireWriter();
            var agents = new List<byte[]>();
            for (WireReader field = envelope.Nested(); field.Next();)
            {
                if (field.Number == IndexField)
                    agents.Add(field.Bytes());
                else if (field.Number != ReplacesField)
                    source.Raw(field.Raw);
            }
            return new MapRecipe(source.ToArray(), request.Data != null, put.NeededHashes, agents);
        }

        /// <summary>With the agents of both, the newer first. Only whole data replaces a source, since an edit needs its base.</summary>
        public MapRecipe Merge(MapRecipe newer)
        {
            MapRecipe best = newer._isWhole && !_isWhole ? newer : this;
            return new MapRecipe(best._source, best._isWhole, best.NeededHashes, newer._agents.Concat(_agents));
        }

        public Call ToCall()
        {
            byte[] put = new WireWriter().Raw(_source).ByteArrays(IndexField, _agents).ToArray();
            return new Call(Operation.PutMap, new WireWriter().Delimited((int)Operation.PutMap, put).ToArray(), NeededHashes);
        }
    }
}
