using System;
using System.Collections.Generic;

namespace Octway.Client
{
    /// <summary>What a recorder stores: a <see cref="WalkEvent"/> or a <see cref="Departure"/>. It is immutable.</summary>
    public abstract class UnitEvent : IRanked, IWritable
    {
        internal UnitEvent(string unit, uint sequence, long startTime)
        {
            Unit = unit;
            Sequence = sequence;
            StartTime = startTime;
        }

        public string Unit { get; }
        public uint Sequence { get; }
        public long StartTime { get; }

        /// <summary>The one of a unit's events that holds at that time, or null. Does not allocate.</summary>
        public static UnitEvent InForce(IReadOnlyList<UnitEvent> events, long time) => Ranking.InForce(events, time);

        internal static UnitEvent Read(WireReader reader)
        {
            string unit = "", map = "", mapHash = "";
            byte[] walk = Array.Empty<byte>();
            while (reader.Next())
            {
                switch (reader.Number)
                {
                    case 1: unit = reader.String(); break;
                    case 2: walk = reader.Bytes(); break;
                    case 3: map = reader.String(); break;
                    case 4: mapHash = reader.String(); break;
                }
            }
            return (UnitEvent)Departure.ReadIfPathless(unit, walk) ?? new WalkEvent(unit, Walk.Decode(walk), map, mapHash);
        }

        internal abstract void Write(WireWriter writer);

        void IWritable.Write(WireWriter writer) => Write(writer.String(1, Unit));
    }

    public sealed class WalkEvent : UnitEvent
    {
        public WalkEvent(string unit, Walk walk, string map = "", string mapHash = "")
            : base(unit, (walk ?? throw new ArgumentNullException(nameof(walk))).Sequence, walk.StartTime)
        {
            Walk = walk;
            Map = map;
            MapHash = mapHash;
        }

        public Walk Walk { get; }
        public string Map { get; }
        public string MapHash { get; }

        internal override void Write(WireWriter writer) => writer.Message(2, Walk).String(3, Map).String(4, MapHash);
    }

    /// <summary>The unit has left at the start time. The sequence ranks this among its walks.</summary>
    public sealed class Departure : UnitEvent
    {
        /// <exception cref="PathException">The time is out of range.</exception>
        public Departure(string unit, uint sequence, long startTime) : base(unit, sequence, Walk.InRange(startTime, "start time")) { }

        /// <summary>On the wire, a departure is a Walk with no path.</summary>
        internal static Departure ReadIfPathless(string unit, byte[] walk)
        {
            uint sequence = 0;
            long startTime = 0;
            for (var reader = new WireReader(walk); reader.Next();)
            {
                switch (reader.Number)
                {
                    case 1: return null;
                    case 2: sequence = reader.UInt32(); break;
                    case 3: startTime = reader.Int64(); break;
                }
            }
            return new Departure(unit, sequence, startTime);
        }

        internal override void Write(WireWriter writer) =>
            writer.Delimited(2, new WireWriter().UInt(2, Sequence).UInt(3, (ulong)StartTime).ToArray());
    }
}
