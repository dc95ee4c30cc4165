using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Octway.Tests")]
