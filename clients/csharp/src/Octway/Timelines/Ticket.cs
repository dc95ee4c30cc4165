namespace Octway
{
    /// <summary>Stands for a timeline's request to octway, while its answer is awaited. The default stands for none.</summary>
    public readonly struct Ticket
    {
        internal Ticket(long number)
        {
            Number = number;
        }

        internal long Number { get; }
    }

    /// <summary>What a timeline made of an answer.</summary>
    public enum Uptake
    {
        Taken,
        /// <summary>A later request has taken its place, so forget it.</summary>
        Stale,
        /// <summary>It is still wanted, but the unit or the world has moved on.</summary>
        AskAgain,
    }
}
