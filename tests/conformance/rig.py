"""What one test sets up. All of it is stopped when the test ends."""
import os
import signal
import socket
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from driver import Client
from mock import Mock
from protocol import PATIENCE, ROOT

OCTWAY = Path(os.environ.get("OCTWAY", ROOT / "build/octway")).resolve()


class Server:
    """A real one."""

    def __init__(self, words: list[str], address: str) -> None:
        self.process = subprocess.Popen([OCTWAY, *words, "--listen", address, "--workers", "2"],
                                        cwd=ROOT, stderr=subprocess.PIPE, text=True)
        assert self.process.stderr
        has_started = any("listening on" in line for line in self.process.stderr)
        assert has_started, f"octway {words[0]} did not start"
        self.address = address
        threading.Thread(target=self.process.stderr.read).start()

    def pause(self) -> None:
        self.process.send_signal(signal.SIGSTOP)
        # Its threads run on until one of them has taken the signal.
        os.waitpid(self.process.pid, os.WUNTRACED)

    def stop(self, how: signal.Signals = signal.SIGKILL) -> None:
        self.process.send_signal(how)
        self.process.wait(PATIENCE)


class Rig(ExitStack):
    def __init__(self, driver: list[str]) -> None:
        super().__init__()
        self.driver = driver
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))

    def mock(self, listens: bool = True) -> Mock:
        mock = Mock(listens)
        self.callback(mock.close)
        return mock

    def reserve_address(self) -> str:
        """For a real server. It stays bound when that is killed, or another test could be given
        the port while this one's client still calls it."""
        holder = self.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{holder.getsockname()[1]}"

    def server(self, *words: object, address: str = "") -> Server:
        server = Server(list(map(str, words or ("serve", "maps/yard.json"))),
                        address or self.reserve_address())
        self.callback(server.stop)
        return server

    def recorder(self, *flags: object, address: str = "") -> Server:
        return self.server("observe", self.folder / "matches.db", *flags, address=address)

    def client(self, *servers: Mock | Server, token: str = "-", remembered_bytes: int = 0,
               outbox_bytes: int = 0) -> Client:
        addresses = ",".join(server.address for server in servers)
        client = Client([*self.driver, addresses, token, str(remembered_bytes), str(outbox_bytes)])
        self.callback(client.close)
        return client
