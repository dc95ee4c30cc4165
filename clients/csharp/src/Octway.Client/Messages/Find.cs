using System.Collections.Generic;

namespace Octway.Client
{
    public enum Metric { Chebyshev, Manhattan, Euclidean }

    public enum Algorithm { Auto, AStar, Dijkstra, Jps, Index }

    public enum Outcome { Unspecified, Found, Unreachable, OutOfBounds, StartBlocked, GoalBlocked, CostLimit, NodeLimit }

    public sealed class FindRequest : WorldRequest
    {
        public FindRequest() { }

        public FindRequest(string map, Cell start, Cell goal)
        {
            World.Map = map;
            Starts.Add(start);
            Goals.Add(new Goal { X = goal.X, Y = goal.Y });
        }

        public Agent Agent { get; set; } = new Agent();

        /// <summary>Each gets a route, in this order.</summary>
        public List<Cell> Starts { get; } = new List<Cell>();

        /// <summary>The cheapest to reach wins.</summary>
        public List<Goal> Goals { get; } = new List<Goal>();

        /// <summary>If no goal can be reached, go as near to one as possible.</summary>
        public bool Nearest { get; set; }

        /// <summary>End on the cheapest cell that would not count as arriving at any goal.</summary>
        public bool Flee { get; set; }

        /// <summary>Among the cheapest paths, one with the fewest turns. Slower.</summary>
        public bool FewestTurns { get; set; }

        /// <summary>Give up on paths dearer than this. Null: no limit.</summary>
        public double? MaxCost { get; set; }

        /// <summary>Give up after this much search for a start. 0: the server's limit.</summary>
        public uint MaxNodes { get; set; }

        /// <summary>Return only this many steps of each path. 0: all.</summary>
        public uint MaxSteps { get; set; }

        public Algorithm Algorithm { get; set; }

        /// <summary>Lines of sight follow the map's tiles and these, never the agent's.</summary>
        public List<Tile> SightTiles { get; } = new List<Tile>();

        internal override Operation Operation => Operation.Find;

        internal override void Write(WireWriter writer) => writer
            .Message(1, World).Message(2, Agent).Messages(3, Starts).Messages(4, Goals)
            .Bool(5, Nearest).Bool(6, Flee).Bool(7, FewestTurns).OptionalDouble(8, MaxCost)
            .UInt(9, MaxNodes).UInt(10, MaxSteps).UInt(11, (uint)Algorithm).Messages(12, SightTiles);
    }

    /// <summary>A cell or rectangle to reach. A size of 0 means 1.</summary>
    public sealed class Goal : IWritable
    {
        public int X { get; set; }
        public int Y { get; set; }
        public uint Width { get; set; }
        public uint Height { get; set; }

        /// <summary>Stop within this many cells.</summary>
        public uint Range { get; set; }

        /// <summary>At most <see cref="Range"/>. 1: beside the goal, never on it.</summary>
        public uint MinRange { get; set; }

        public Metric Metric { get; set; }

        /// <summary>In range only where the agent can see the goal.</summary>
        public bool LineOfSight { get; set; }

        void IWritable.Write(WireWriter writer) => writer
            .SInt(1, X).SInt(2, Y).UInt(3, Width).UInt(4, Height)
            .UInt(5, Range).UInt(6, MinRange).UInt(7, (uint)Metric).Bool(8, LineOfSight);
    }

    public sealed class FindReply : WorldReply
    {
        /// <summary>One for each start.</summary>
        public List<Route> Routes { get; } = new List<Route>();

        internal override void ReadField(WireReader field)
        {
            if (field.Number == 1)
                Routes.Add(field.Message(new Route()));
        }
    }

    public sealed class Route : IReadable
    {
        public Outcome Outcome { get; private set; }

        /// <summary>The path that was found, or the partial one that Nearest asked for, or null.</summary>
        public GridPath Path { get; private set; }

        public double Cost { get; private set; }

        /// <summary>The first of the goals that the whole path arrives at.</summary>
        public uint GoalIndex { get; private set; }

        /// <summary>MaxSteps cut the path short.</summary>
        public bool Truncated { get; private set; }

        /// <summary>The one that answered.</summary>
        public Algorithm Algorithm { get; private set; }

        void IReadable.ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Outcome = (Outcome)field.UInt32(); break;
                case 2: Path = GridPath.Read(field.Nested()); break;
                case 3: Cost = field.Double(); break;
                case 4: GoalIndex = field.UInt32(); break;
                case 5: Truncated = field.Bool(); break;
                case 6: Algorithm = (Algorithm)field.UInt32(); break;
            }
        }
    }
}
