using System;
using System.Collections.Generic;
using System.Linq;

namespace Octway
{
    /// <summary>Moves as people read them: E1,NE6.</summary>
    internal static class MovesText
    {
        private static readonly string[] CompassYDown = { "E", "SE", "S", "SW", "W", "NW", "N", "NE" };
        private static readonly string[] CompassYUp = { "E", "NE", "N", "NW", "W", "SW", "S", "SE" };
        private static readonly char[] Separators = ",; \t\n\v\f\r".ToCharArray();
        private static readonly char[] Digits = "0123456789".ToCharArray();

        public static string Format(IEnumerable<uint> moves, bool yUp) => string.Join(",", moves.Select(
            move => FormattableString.Invariant($"{Compass(yUp)[Move.Direction(move)]}{Move.Count(move)}")));

        public static GridPath Parse(Cell start, string text, bool yUp)
        {
            var path = new PathBuilder(start);
            string[] words = text.Split(Separators, StringSplitOptions.RemoveEmptyEntries);
            for (int i = 0; i < words.Length; i++)
            {
                string letters = words[i].TrimEnd(Digits);
                int direction = Array.IndexOf(Compass(yUp), ToUpperAscii(letters));
                int count = ParseCount(words[i].Substring(letters.Length));
                if (direction < 0 || count == 0)
                    throw PathException.Malformed($"move {i + 1} is not a compass direction and a count from 1, such as NE3");
                path.AddSteps(Move.Step((uint)direction), count);
            }
            return path.ToPath();
        }

        private static string[] Compass(bool yUp) => yUp ? CompassYUp : CompassYDown;

        // Unicode's rules would make an S of other letters too.
        private static string ToUpperAscii(string letters) =>
            string.Concat(letters.Select(letter => letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter));

        /// <summary>1 if there are no digits. It stops growing past the limit, so that it cannot overflow.</summary>
        private static int ParseCount(string digits) =>
            digits.Length == 0 ? 1 : digits.Aggregate(0, (count, digit) => Math.Min((10 * count) + (digit - '0'), GridPath.MaxSteps + 1));
    }
}
