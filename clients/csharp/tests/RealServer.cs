using System;
using System.Diagnostics;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Octway.Tests
{
    internal sealed class RealServer : IDisposable
    {
        private readonly Process _process;

        /// <summary>Runs a command of octway in a folder, on a port that the system picks.</summary>
        public RealServer(string program, string command, string folder)
        {
            var listening = new TaskCompletionSource<string>();
            _process = Process.Start(new ProcessStartInfo(program, $"{command} --listen 127.0.0.1:0")
            {
                WorkingDirectory = folder,
                UseShellExecute = false,
                RedirectStandardError = true,
            });
            _process.ErrorDataReceived += (sender, line) =>
            {
                Match match = Regex.Match(line.Data ?? "", @"listening on \S+:(\d+)");
                if (match.Success)
                    listening.TrySetResult(match.Groups[1].Value);
                else if (line.Data == null)
                    listening.TrySetException(new InvalidOperationException("the server did not start"));
            };
            _process.BeginErrorReadLine();
            Port = Assert.Await(listening.Task);
        }

        public string Port { get; }
        public string Address => $"127.0.0.1:{Port}";

        public void Dispose()
        {
            if (!_process.HasExited)
                _process.Kill();
            _process.WaitForExit();
            _process.Dispose();
        }
    }
}
