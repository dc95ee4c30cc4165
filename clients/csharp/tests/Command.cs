using System.Diagnostics;
using System.IO;

namespace Octway.Tests
{
    internal static class Command
    {
        /// <summary>Gives the output of a program, which must succeed.</summary>
        public static byte[] Run(string program, string arguments, string folder, byte[] input)
        {
            var start = new ProcessStartInfo(program, arguments)
            {
                WorkingDirectory = folder,
                UseShellExecute = false,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
            };
            using (Process process = Process.Start(start))
            using (var output = new MemoryStream())
            {
                process.StandardInput.BaseStream.Write(input, 0, input.Length);
                process.StandardInput.Close();
                process.StandardOutput.BaseStream.CopyTo(output);
                process.WaitForExit();
                Assert.Equal(0, process.ExitCode);
                return output.ToArray();
            }
        }
    }
}
