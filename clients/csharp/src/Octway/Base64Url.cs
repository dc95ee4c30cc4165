using System;

namespace Octway
{
    internal static class Base64Url
    {
        private const string Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

        public static string Encode(byte[] bytes) =>
            Convert.ToBase64String(bytes).TrimEnd('=').Replace('+', '-').Replace('/', '_');

        public static byte[] Decode(string token)
        {
            string digits = token.TrimEnd('=');
            string padded = digits.PadRight((digits.Length + 3) / 4 * 4, '=');
            if (digits.Length % 4 == 1 || (token != digits && token != padded))
                throw PathException.Malformed("the token is cut short, or wrongly padded");
            foreach (char digit in digits)
            {
                if (Alphabet.IndexOf(digit) < 0)
                    throw PathException.Malformed("the token has a character that is not base64url");
            }
            return Convert.FromBase64String(padded.Replace('-', '+').Replace('_', '/'));
        }
    }
}
