"""What one test sets up. All of it is stopped when the test ends."""
import os
import signal
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from driver import Client, Result
from mock import Call, Mock
from protocol import PATIENCE, ROOT

OCTWAY = Path(os.environ.get("OCTWAY", ROOT / "build/octway")).resolve()


class Server:
    """A real one."""

    def __init__(self, words: list[str], address: str) -> None:
        self.process = subprocess.Popen([OCTWAY, *words, "--listen", address, "--workers", "2"],
                                        cwd=ROOT, stderr=subprocess.PIPE, text=True)
        assert self.process.stderr
        started = next((line for line in self.process.stderr if "listening on" in line), None)
        assert started, f"octway {words[0]} did not start"
        self.address = started.split("listening on ")[1].split()[0]
        threading.Thread(target=self.process.stderr.read).start()

    def pause(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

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

    def server(self, *words: object, address: str = "127.0.0.1:0") -> Server:
        server = Server(list(map(str, words or ("serve", "maps/yard.json"))), address)
        self.callback(server.stop)
        return server

    def recorder(self, *flags: object, address: str = "127.0.0.1:0") -> Server:
        return self.server("observe", self.folder / "matches.db", *flags, address=address)

    def client(self, *servers: Mock | Server, token: str = "-", remembered_bytes: int = 0,
               outbox_bytes: int = 0) -> Client:
        addresses = ",".join(server.address for server in servers)
        client = Client([*self.driver, addresses, token, str(remembered_bytes), str(outbox_bytes)])
        self.callback(client.close)
        return client


def take_hurried(client: Client, mock: Mock, world: str = "yard") -> tuple[Result, Call]:
    """A Find that has reached the mock, and is about to time out. A busy machine may need to try
    again with more time."""
    for timeout_ms in (400, 1600, 6400):
        result = client.find(9, world, timeout_ms=timeout_ms)
        while not result.line.done():
            if call := mock.poll(0.01):
                return result, call
    raise AssertionError("no Find was sent before its timeout")
