"""A server whose every move the test makes."""
import contextlib
import select
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass

from driver import Result
from protocol import expect, Message, PATIENCE, pb

WEST = 4


def hash_of(width: int) -> str:
    """What the mock calls a map that is put."""
    return f"{width:032x}"


def frame_of(response: Message) -> bytes:
    body: bytes = response.SerializeToString()
    return len(body).to_bytes(4, "big") + body


class Link:
    """One connection."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = bytearray()
        self.requests = 0
        self.is_closed = False

    def send(self, data: bytes) -> None:
        with contextlib.suppress(ConnectionError):
            self.socket.sendall(data)

    def refuse(self, code: str, request_id: int = 0, message: str = "by the mock") -> None:
        error = {"code": f"ERROR_CODE_{code}", "message": message}
        self.send(frame_of(pb.Response(id=request_id, error=error)))

    def close(self) -> None:
        """Unlike closing the socket, this never loses what was sent before."""
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)
        self.is_closed = True

    def receive(self) -> None:
        data = b""
        with contextlib.suppress(ConnectionError):
            data = self.socket.recv(1 << 20)
        self.input += data
        self.is_closed = not data

    def take(self) -> "Call | None":
        end = 4 + int.from_bytes(self.input[:4], "big")
        if len(self.input) < end:
            return None
        request = pb.Request.FromString(bytes(self.input[4:end]))
        del self.input[:end]
        self.requests += 1
        return Call(self, request)

    def is_closed_by_client(self) -> None:
        """Waits for that, with no further request."""
        self.socket.settimeout(PATIENCE)
        while not self.is_closed:
            self.receive()
        expect(bytes(self.input), b"")


@dataclass
class Call:
    link: Link
    request: Message

    @property
    def operation(self) -> str:
        return str(self.request.WhichOneof("operation"))

    @property
    def x(self) -> int:
        return int(self.request.find.starts[0].x)

    def response(self) -> Message:
        """What a real server would say on open ground, to be sent as it is or spoiled."""
        request = self.request
        response = pb.Response(id=request.id)
        getattr(response, self.operation).SetInParent()
        for start in request.find.starts:
            path = {"start": start, "goal": {}, "moves": [8 * start.x + WEST], "steps": start.x}
            response.find.routes.add(outcome="OUTCOME_FOUND", path=path, cost=start.x)
        for _ in request.check.paths:
            response.check.verdicts.add(fault="FAULT_NONE", last={})
        for _ in request.sight.targets:
            response.sight.visible.append(True)
        for member in request.plan.members:
            response.plan.courses.add(ending="ENDING_SHORT", timeline=member.timeline)
        if self.operation == "put_map":
            response.map_hash = response.put_map.hash = hash_of(request.put_map.data.width)
        return response

    def answer(self, response: Message = None) -> None:
        self.link.send(frame_of(response or self.response()))

    def refuse(self, code: str, message: str = "by the mock") -> None:
        self.link.refuse(code, self.request.id, message)


class Mock:
    def __init__(self, listens: bool = True) -> None:
        self.listener = socket.socket()
        self.listener.bind(("127.0.0.1", 0))
        if listens:
            self.listener.listen(16)
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.links: list[Link] = []

    def close(self) -> None:
        for each in (self.listener, *(link.socket for link in self.links)):
            each.close()

    def stop_opening(self) -> None:
        """Fills the backlog, so that a further connection neither opens nor is refused."""
        self.listener.listen(0)
        self.links.append(Link(socket.create_connection(self.listener.getsockname())))

    def poll(self, seconds: float = 0) -> Call | None:
        """The next request, on any connection."""
        until = time.monotonic() + seconds
        while True:
            links = [link for link in self.links if not link.is_closed]
            for link in links:
                if call := link.take():
                    return call
            sockets = [self.listener, *(link.socket for link in links)]
            ready = select.select(sockets, [], [], max(0, until - time.monotonic()))[0]
            if not ready:
                return None
            if self.listener in ready:
                self.links.append(Link(self.listener.accept()[0]))
            for link in links:
                if link.socket in ready:
                    link.receive()

    def take(self, operation: str = "find") -> Call:
        call = self.poll(PATIENCE)
        assert call, f"no {operation} came"
        expect(call.operation, operation)
        return call

    def take_finds(self, count: int) -> list[Call]:
        """In order of their starts."""
        return sorted((self.take() for _ in range(count)), key=lambda call: call.x)

    def serve(self, until: Result, reply: Callable[[Call], None] = Call.answer) -> None:
        while until.is_awaited():
            if call := self.poll(0.01):
                reply(call)

    def is_quiet(self) -> None:
        call = self.poll()
        assert not call, f"a {call.operation} came, with the id {call.request.id}"
