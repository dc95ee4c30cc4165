using System.Collections.Generic;

namespace Octway
{
    /// <summary>One of a unit's walks or events.</summary>
    internal interface IRanked
    {
        uint Sequence { get; }
        long StartTime { get; }
    }

    internal static class Ranking
    {
        /// <summary>The first of highest sequence among those that have started, or null.</summary>
        public static T InForce<T>(IReadOnlyList<T> candidates, long time) where T : class, IRanked
        {
            Walk.CheckTime(time);
            T best = null;
            for (int i = 0; i < candidates.Count; i++) // an enumerator would allocate
            {
                if (candidates[i].StartTime <= time && (best == null || candidates[i].Sequence > best.Sequence))
                    best = candidates[i];
            }
            return best;
        }
    }
}
