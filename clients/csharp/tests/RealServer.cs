using System;
using System.Diagnostics;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Octway.Tests
{
    internal sealed class RealServer : IDisposable
    {
        private readonly Process _process;

        /// <summary>Port 0 lets the system pick.</summary>
        public RealServer(string program, string command, string port)
        {
            string arguments = $"{command} --listen 127.0.0.1:{port} --frame-bytes 2000000 --drain-ms 2000";
            var listening = new TaskCompletionSource<string>();
            _process = Process.Start(new ProcessStartInfo(program, arguments) { UseShellExecute = false, RedirectStandardError = true });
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

        public void Stop(string signal)
        {
            using (Process kill = Process.Start(new ProcessStartInfo("sh", $"-c \"kill -{signal} {_process.Id}\"") { UseShellExecute = false }))
                kill.WaitForExit();
            _process.WaitForExit();
        }

        public void Dispose()
        {
            if (!_process.HasExited)
                Stop("KILL");
            _process.Dispose();
        }
    }
}
