using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Octway.Client
{
    /// <summary>One server, and how it has fared.</summary>
    internal sealed class Address
    {
        private const int FirstRestMs = 10;
        private const int LongestRestMs = 1000;

        private readonly string _text;
        private int _nextRestMs = FirstRestMs;

        public Address(string address)
        {
            int colon = address?.LastIndexOf(':') ?? -1;
            ushort port = 0;
            if (colon > 0 && ushort.TryParse(address.Substring(colon + 1), NumberStyles.None, CultureInfo.InvariantCulture, out port))
                Host = address.Substring(0, colon).Trim('[', ']');
            if (port == 0 || Uri.CheckHostName(Host) == UriHostNameType.Unknown)
                throw new ArgumentException($"\"{address}\" is not HOST:PORT", nameof(address));
            Port = port;
            _text = address;
        }

        public string Host { get; }
        public int Port { get; }
        public long RestsUntil { get; private set; }

        /// <summary>The one that takes new requests, if any.</summary>
        public Connection Connection { get; set; }

        /// <summary>Rests, unless it already does. Jitter, from 0 to 1, takes off up to half.</summary>
        public void Rest(long now, double jitter)
        {
            if (now < RestsUntil)
                return;
            RestsUntil = now + _nextRestMs - (long)(_nextRestMs * jitter / 2);
            _nextRestMs = Math.Min(2 * _nextRestMs, LongestRestMs);
        }

        public void ForgetFailures() => _nextRestMs = FirstRestMs;

        public override string ToString() => _text;
    }

    /// <summary>Stays with one address until it fails, then turns to the next.</summary>
    internal sealed class AddressRing
    {
        private readonly Address[] _addresses;
        // Mono seeds by the clock, which would keep clients that start together in step.
        private readonly Random _jitter = new Random(Guid.NewGuid().GetHashCode());
        private int _current;

        public AddressRing(IEnumerable<string> addresses)
        {
            _addresses = addresses.Select(address => new Address(address)).ToArray();
            if (_addresses.Length == 0)
                throw new ArgumentException("a client needs at least one address", nameof(addresses));
        }

        public long FirstRestEnds => _addresses.Min(address => address.RestsUntil);

        /// <summary>Null if all are resting.</summary>
        public Address Pick(long now)
        {
            for (int tried = 0; tried < _addresses.Length; tried++, Turn())
            {
                if (_addresses[_current].RestsUntil <= now)
                    return _addresses[_current];
            }
            return null;
        }

        public void Rest(Address address, long now)
        {
            address.Rest(now, _jitter.NextDouble());
            if (address == _addresses[_current])
                Turn();
        }

        private void Turn() => _current = (_current + 1) % _addresses.Length;
    }
}
