using System;
using System.IO;

namespace Octway.Tests
{
    /// <summary>The path of a file, in a folder that lasts as long as this does.</summary>
    internal sealed class Scratch : IDisposable
    {
        private readonly DirectoryInfo _folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), $"octway-{Guid.NewGuid()}"));

        public string File => Path.Combine(_folder.FullName, "file");

        public void Dispose() => _folder.Delete(true);
    }
}
