using System;

namespace Octway
{
    internal static class Integers
    {
        /// <summary>.NET Standard 2.0 has no Math.Clamp.</summary>
        public static long Clamp(long value, long least, long most) => Math.Min(Math.Max(value, least), most);
    }
}
