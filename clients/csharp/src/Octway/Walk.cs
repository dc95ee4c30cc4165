using System;
using System.Collections.Generic;

namespace Octway
{
    /// <summary>
    /// A path in time. It is immutable, and always valid. Lengths are in millionths of a cell. Times
    /// are on the game's own clock, from 0 to 2^53 - 1; any other is a <see cref="PathException"/>.
    /// </summary>
    public sealed partial class Walk : IRanked, IWritable
    {
        internal const long LastTime = Limit - 1;

        private const long Limit = 1L << 53;
        private const uint DefaultDiagonal = 1414214;

        private readonly Track _track;
        private readonly long _leadLength;

        /// <exception cref="PathException">A field is out of range.</exception>
        public Walk(GridPath path, long startTime, uint speed, uint sequence = 0, long offset = 0,
                    uint diagonal = 0, int leadX = 0, int leadY = 0)
        {
            Path = path ?? throw PathException.Malformed("the walk has no path");
            CheckDiagonal(diagonal);
            if (Math.Min(leadX, leadY) < -Position.Unit || Math.Max(leadX, leadY) > Position.Unit)
                throw PathException.Malformed($"a lead of {leadX}, {leadY} is more than a cell");
            StartTime = InRange(startTime, "start time");
            Speed = speed;
            Sequence = sequence;
            Offset = InRange(offset, "offset");
            Diagonal = diagonal;
            LeadX = leadX;
            LeadY = leadY;
            _leadLength = (long)Track.Hypotenuse(leadX, leadY);
            _track = new Track(path, diagonal == 0 ? DefaultDiagonal : diagonal);
            Length = InRange(_leadLength + _track.Length, "length");
        }

        public GridPath Path { get; }

        public long StartTime { get; }

        /// <summary>Distance per unit of time. 0: paused.</summary>
        public uint Speed { get; }

        /// <summary>Orders the walks of one unit; see <see cref="InForce"/>.</summary>
        public uint Sequence { get; }

        /// <summary>Distance already covered at <see cref="StartTime"/>.</summary>
        public long Offset { get; }

        /// <summary>The length of a diagonal step. 0: 1414214.</summary>
        public uint Diagonal { get; }

        /// <summary>The unit begins this far from the path's start, and first walks straight to it.</summary>
        public int LeadX { get; }

        /// <summary>See <see cref="LeadX"/>.</summary>
        public int LeadY { get; }

        public long Length { get; }

        /// <summary>Null if the unit is paused short of the goal, or would arrive at 2^53 or later.</summary>
        public long? ArrivalTime
        {
            get
            {
                if (Offset >= Length)
                    return StartTime;
                if (Speed == 0)
                    return null;
                long time = StartTime + ((Length - Offset + Speed - 1) / Speed);
                return time < Limit ? time : (long?)null;
            }
        }

        /// <exception cref="PathException">The bytes are not a valid walk.</exception>
        public static Walk Decode(byte[] bytes) => Read(new WireReader(bytes));

        /// <exception cref="PathException">The bytes are not a valid walk.</exception>
        public static Walk Decode(ArraySegment<byte> bytes) => Read(new WireReader(bytes));

        /// <summary>The walk of highest sequence that has started by then, or null. Does not allocate.</summary>
        public static Walk InForce(IReadOnlyList<Walk> walks, long time) => Ranking.InForce(walks, time);

        public byte[] Encode() => WireWriter.Encode(this);

        /// <summary>Where the unit is at that time. Does not allocate.</summary>
        public Position At(long time)
        {
            long distance = DistanceAt(time);
            if (distance < _leadLength)
            {
                long x = Position.CentreOf(Path.Start.X) + LeadX + Part(-LeadX, distance, _leadLength);
                long y = Position.CentreOf(Path.Start.Y) + LeadY + Part(-LeadY, distance, _leadLength);
                return new Position(x, y, distance, 0, Path.Start, false);
            }
            Spot spot = _track.At(distance - _leadLength);
            return new Position(
                Position.CentreOf(spot.From.X) + Part(Position.CentreOf(spot.Step.X), spot.Along, spot.StepLength),
                Position.CentreOf(spot.From.Y) + Part(Position.CentreOf(spot.Step.Y), spot.Along, spot.StepLength),
                distance, spot.StepsBefore, spot.From.Plus(spot.Step), distance == Length);
        }

        void IWritable.Write(WireWriter writer) => writer
            .Message(1, Path).UInt(2, Sequence).UInt(3, (ulong)StartTime).UInt(4, (ulong)Offset)
            .UInt(5, Speed).UInt(6, Diagonal).SInt(7, LeadX).SInt(8, LeadY);

        internal static Walk Read(WireReader reader)
        {
            GridPath path = null;
            long startTime = 0, offset = 0;
            uint sequence = 0, speed = 0, diagonal = 0;
            int leadX = 0, leadY = 0;
            while (reader.Next())
            {
                switch (reader.Number)
                {
                    case 1:
                        if (path != null)
                            throw PathException.Malformed("the walk has two paths");
                        path = GridPath.Read(reader.Nested());
                        break;
                    case 2: sequence = reader.UInt32(); break;
                    case 3: startTime = reader.Int64(); break;
                    case 4: offset = reader.Int64(); break;
                    case 5: speed = reader.UInt32(); break;
                    case 6: diagonal = reader.UInt32(); break;
                    case 7: leadX = reader.SInt32(); break;
                    case 8: leadY = reader.SInt32(); break;
                }
            }
            return new Walk(path, startTime, speed, sequence, offset, diagonal, leadX, leadY);
        }

        internal static long InRange(long value, string name)
        {
            if (value < 0)
                throw PathException.Invalid($"the walk's {name} is negative");
            if (value >= Limit)
                throw PathException.TooLarge($"the walk's {name} is 2^53 or more");
            return value;
        }

        internal static void CheckTime(long time)
        {
            if (time < 0 || time >= Limit)
                throw PathException.Invalid($"a time of {time} is not from 0 to 2^53 - 1");
        }

        internal static void CheckDiagonal(uint diagonal)
        {
            if (diagonal != 0 && (diagonal < Position.Unit || diagonal > 2 * Position.Unit))
                throw PathException.Malformed($"a diagonal of {diagonal} is not from 1000000 to 2000000");
        }

        /// <summary>On the lead, as at the goal, the spot is on no segment.</summary>
        internal Spot SpotAt(long distance) => distance < _leadLength ? default(Spot) : _track.At(distance - _leadLength);

        // Doubles, in this order, so that every language rounds alike.
        private static long Part(long delta, long along, long length) =>
            along == 0 ? 0 : (long)((double)delta * along / length);

        private long DistanceAt(long time)
        {
            CheckTime(time);
            // Short of arrival, the product cannot overflow.
            long elapsed = Math.Max(0, time - StartTime);
            return StartTime + elapsed >= ArrivalTime ? Length : Offset + (elapsed * Speed);
        }
    }
}
