using System.Runtime.CompilerServices;

// The protobuf codec is shared, but is no part of the interface.
[assembly: InternalsVisibleTo("Octway.Client")]
[assembly: InternalsVisibleTo("Octway.Tests")]
