using System;
using System.Collections.Generic;

namespace Octway.Client
{
    /// <summary>A map that this client put, as the request that did so.</summary>
    internal sealed class RememberedMap
    {
        public string Hash { get; set; }
        public byte[] Body { get; set; }

        /// <summary>Of the map that this one is an edit of, or empty.</summary>
        public string NeededHash { get; set; }

        /// <summary>The calls that wait while it is put again.</summary>
        public List<Call> Waiting { get; } = new List<Call>();

        /// <summary>Attempts up to this serial were made before it was last put again.</summary>
        public long RestoredAfter { get; set; }
    }

    /// <summary>Keeps maps within a budget, and forgets the least recently used first.</summary>
    internal sealed class MapMemory
    {
        // Keeps a put cheap however long its chain of edits. A longer loop ends at the timeout.
        private const int LongestLoop = 256;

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
            if (!_byHash.TryGetValue(hash, out LinkedListNode<RememberedMap> node))
                return null;
            _byUse.Remove(node);
            _byUse.AddLast(node);
            return node.Value;
        }

        public void Remember(string hash, Call put)
        {
            RememberedMap map = Use(hash);
            // Only a put that needs no other version is worth more than the one that is known.
            if ((map != null && put.NeededHash != "") || put.Body.Length > _budget || DerivesFrom(put.NeededHash, hash))
                return;
            if (map == null)
                _byHash[hash] = _byUse.AddLast(map = new RememberedMap { Hash = hash, Body = Array.Empty<byte>() });
            _bytes += put.Body.Length - map.Body.Length;
            map.Body = put.Body;
            map.NeededHash = put.NeededHash;
            while (_bytes > _budget)
                Forget(_byUse.First.Value.Hash);
        }

        public void Forget(string hash)
        {
            if (!_byHash.TryGetValue(hash, out LinkedListNode<RememberedMap> node))
                return;
            _byHash.Remove(hash);
            _byUse.Remove(node);
            _bytes -= node.Value.Body.Length;
        }

        /// <summary>An edit that changes nothing, or undoes others, must not make a map wait for itself.</summary>
        private bool DerivesFrom(string hash, string ancestor)
        {
            for (int edits = 0; edits < LongestLoop && hash != ancestor; edits++)
            {
                if (!_byHash.TryGetValue(hash, out LinkedListNode<RememberedMap> node))
                    return false;
                hash = node.Value.NeededHash;
            }
            return hash == ancestor;
        }
    }
}
