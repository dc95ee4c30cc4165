using System;

namespace Octway
{
    public enum PathError
    {
        /// <summary>Not a path, a walk or a timeline.</summary>
        Malformed,
        /// <summary>Past a limit on steps, walks, length, time or sequence.</summary>
        TooLarge,
        /// <summary>An argument that does not fit, such as a time out of range, or a splice that does not start at the join cell.</summary>
        Invalid,
    }

    /// <summary>Why the decoder refused a call.</summary>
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
