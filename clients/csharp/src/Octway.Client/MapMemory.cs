using System.Collections.Generic;
using System.Linq;

namespace Octway.Client
{
    /// <summary>A map that this client put.</summary>
    internal sealed class RememberedMap
    {
        public string Hash { get; set; }
        public MapRecipe Recipe { get; set; }

        /// <summary>The call that is putting it again, if any.</summary>
        public Call Put { get; set; }

        /// <summary>The calls that wait for that one.</summary>
        public List<Call> Waiting { get; } = new List<Call>();

        /// <summary>Attempts up to this serial were made before it was last put again.</summary>
        public long RestoredAfter { get; set; }

        /// <summary>Edits that undo each other make a ring of maps, none of which can be put first.</summary>
        public bool WaitsFor(Call call)
        {
            for (Call put = Put; put != null; put = put.Awaited?.Put)
            {
                if (put == call)
                    return true;
            }
            return false;
        }
    }

    /// <summary>Keeps maps within a budget, and forgets the least recently used first.</summary>
    internal sealed class MapMemory
    {
        private readonly LinkedList<RememberedMap> _byUse = new LinkedList<RememberedMap>();
        private readonly Dictionary<string, LinkedListNode<RememberedMap>> _byHash =
            new Dictionary<string, LinkedListNode<RememberedMap>>();
        private readonly long _budget;
        private long _bytes;

        public MapMemory(long budget)
        {
            _budget = budget;
        }

        /// <summary>Null if it is not remembered.</summary>
        public RememberedMap Use(string hash)
        {
            if (hash == null || !_byHash.TryGetValue(hash, out LinkedListNode<RememberedMap> node))
                return null;
            _byUse.Remove(node);
            _byUse.AddLast(node);
            return node.Value;
        }

        public void Remember(string hash, MapRecipe put)
        {
            RememberedMap map = Use(hash);
            MapRecipe recipe = map?.Recipe.Merge(put) ?? put;
            // An edit that changed nothing could not bring its own base back.
            if (recipe.Bytes > _budget || recipe.NeededHashes.Contains(hash))
                return;
            if (map == null)
                _byHash[hash] = _byUse.AddLast(map = new RememberedMap { Hash = hash });
            _bytes += recipe.Bytes - (map.Recipe?.Bytes ?? 0);
            map.Recipe = recipe;
            while (_bytes > _budget)
                Forget(_byUse.First.Value.Hash);
        }

        public void Forget(string hash)
        {
            if (!_byHash.TryGetValue(hash, out LinkedListNode<RememberedMap> node))
                return;
            _byHash.Remove(hash);
            _byUse.Remove(node);
            _bytes -= node.Value.Recipe.Bytes;
        }
    }
}
