using System;

namespace Octway
{
    public enum PathError
    {
        /// <summary>Not a path or a walk.</summary>
        Malformed,
        /// <summary>Past a limit on steps, length, time or sequence.</summary>
        TooLarge,
        /// <summary>A time out of range, or a splice that does not start at the join cell.</summary>
        Invalid,
    }

    /// <summary>Why a path or a walk was refused.</summary>
    public sealed class PathException : Exception
    {
        public PathException(PathError kind, string message) : base(message)
        {
            Kind = kind;
        }

        public PathError Kind { get; }

        internal static PathException Malformed(string cause) => new PathException(PathError.Malformed, cause);

        internal static PathException TooLarge(string cause) => new PathException(PathError.TooLarge, cause);

        internal static PathException Invalid(string cause) => new PathException(PathError.Invalid, cause);
    }
}
