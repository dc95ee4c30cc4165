"""The vectors, the real and mock servers, and a test case that can move the clock."""
import asyncio
import json
import os
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from octway import GridPath, InvalidError, MalformedError, TooLargeError, Walk
from octway.client import AsyncClient, ServiceError, WalkEvent
from octway.v1 import service_pb2 as pb

ROOT = Path(__file__).resolve().parents[3]
PATIENCE = 60  # seconds; only a failing test waits this long
ERRORS = {"malformed": MalformedError, "too-large": TooLargeError, "invalid": InvalidError}


def walking(unit, sequence=1, start_time=0):
    walk = Walk(GridPath((1, 5), moves=[3 << 3]), sequence, start_time, speed=5000)
    return WalkEvent(unit, walk, "yard", "0" * 32)


class VectorCase(unittest.TestCase):
    def setUp(self):
        self.vectors = json.loads((ROOT / "tests/vectors" / self.file).read_text())

    def each(self, name, check):
        self.assertTrue(self.vectors[name])
        for entry in self.vectors[name]:
            with self.subTest(entry["name"]):
                check(entry)


class Port:
    """Stays ours while no server listens on it, and refuses connections meanwhile."""

    def __init__(self, test):
        holder = socket.socket()
        test.addCleanup(holder.close)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        self.number = holder.getsockname()[1]
        self.address = f"127.0.0.1:{self.number}"


def scratch_file(test):
    folder = tempfile.TemporaryDirectory()
    test.addCleanup(folder.cleanup)
    return Path(folder.name, "file")


class Server:
    def __init__(self, test, *flags, command=("serve", ROOT / "maps")):
        self.address = Port(test).address
        self._command = [os.environ.get("OCTWAY") or ROOT / "build/octway", *command,
                         "--listen", self.address, *flags]
        self.start()
        test.addCleanup(self.stop)

    @classmethod
    def recorder(cls, test):
        return cls(test, command=("observe", scratch_file(test)))

    def start(self):
        self._process = subprocess.Popen(self._command, stderr=subprocess.PIPE, text=True)
        if not any("listening on" in line for line in self._process.stderr):
            raise RuntimeError("the server did not start")

    def stop(self):
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate(timeout=PATIENCE)


class Peer:
    """A mock server's end of one connection."""

    def __init__(self, reader, writer):
        self._reader = reader
        self.writer = writer

    async def read(self):
        """The next request, or None once the client has closed."""
        try:
            header = await self._reader.readexactly(4)
            body = await self._reader.readexactly(int.from_bytes(header, "big"))
        except (asyncio.IncompleteReadError, ConnectionError):
            return None
        return pb.Request.FromString(body)

    def reply(self, id, **result):
        body = pb.Response(id=id, **result).SerializeToString()
        self.writer.write(len(body).to_bytes(4, "big") + body)

    def refuse(self, id, code, message="refused"):
        self.reply(id, error={"code": code, "message": message})

    async def answer(self, **result):
        request = await self.read()
        self.reply(request.id, **result)
        return request


class Mock:
    """A server whose every move is made by the test."""

    async def listen(self, test):
        self._test = test
        self._peers = asyncio.Queue()
        server = await asyncio.start_server(self._connected, "127.0.0.1", 0)
        test.addCleanup(server.close)
        self.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        return self

    async def accept(self):
        return await self._peers.get()

    def _connected(self, reader, writer):
        self._test.addCleanup(writer.close)
        self._peers.put_nowait(Peer(reader, writer))


class ClientCase(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)
        # asyncio only logs an exception in a callback.
        logged = []
        asyncio.get_running_loop().set_exception_handler(lambda _, context: logged.append(context))
        self.addCleanup(self.assertEqual, logged, [])

    def client(self, *servers, timeout=PATIENCE, **options):
        client = AsyncClient([server.address for server in servers], timeout=timeout, **options)
        self.addAsyncCleanup(client.close)
        return client

    async def assert_fails(self, pending, code, text=""):
        with self.assertRaises(ServiceError) as caught:
            await pending
        self.assertEqual(caught.exception.code, code, caught.exception)
        self.assertIn(text, str(caught.exception))


class MockCase(ClientCase):
    """The loop's clock moves only by `advance`, so a slow machine changes nothing."""

    async def asyncSetUp(self):
        await super().asyncSetUp()
        self._now = 1000.0
        loop = asyncio.get_running_loop()
        loop.time = lambda: self._now
        loop.slow_callback_duration = float("inf")  # or the jump to this clock is logged as one
        self.first, self.second = await Mock().listen(self), await Mock().listen(self)

    async def advance(self, seconds):
        await self._settle()
        self._now += seconds
        await self._settle()

    async def until(self, condition):
        limit = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), limit)
            await asyncio.sleep(0)

    async def _settle(self):
        for _ in range(10):  # enough turns for a timer's outcome to reach its task
            await asyncio.sleep(0)
