"""One TCP connection. It reports what happens, and leaves what to do about it to its owner."""
from __future__ import annotations

import asyncio
import math
import os
import struct
from typing import Protocol, cast

from google.protobuf.message import DecodeError

from .._wire import UINT32_MAX
from ..v1 import service_pb2 as pb
from ._address import Address
from ._call import Call
from ._errors import describe

_HEADER = struct.Struct(">I")
_MAX_FRAME_BYTES = 128 << 20
_SECONDS_TO_OPEN = 1.0
_AUTH_ID = 1


class Owner(Protocol):
    def on_ready(self) -> None:
        """A connection can take requests."""

    def on_response(self, connection: Connection, call: Call | None, response: pb.Response) -> None:
        """`call` is None if the response has no id, or comes too late."""

    def on_denied(self, connection: Connection, message: str) -> None:
        """The token was refused."""

    def on_lost(self, connection: Connection, cause: str) -> None:
        """The connection is of no more use."""


class Connection(asyncio.Protocol):
    """Counts as open once its token, if any, is answered.

    Requests wait for that, because a server that closes on unread bytes resets the connection,
    and its refusal could be lost.
    """

    def __init__(self, owner: Owner, address: Address, token: str | None) -> None:
        self.address = address
        self.due: dict[int, Call] = {}
        self._owner = owner
        self._token = token
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.Transport | None = None
        self._received = bytearray()
        self._last_id = _AUTH_ID
        self._sent_into_silence: set[Call] = set()
        self._is_open = self._is_full = self._is_closed = False
        self._open_timer = self._loop.call_later(
            _SECONDS_TO_OPEN, self._lose, "the connection took over a second to open")
        self._opening = self._loop.create_task(self._connect())

    @property
    def is_ready(self) -> bool:
        return bool(self._is_open and not self._is_full
                    and self._transport and not self._transport.is_closing())

    @property
    def is_clogged(self) -> bool:
        """Whether it is full of requests that have all been given up."""
        return self._is_full and not self.due

    def send(self, call: Call) -> int:
        """Gives the id of this attempt."""
        self._last_id = self._last_id + 1 if self._last_id < UINT32_MAX else _AUTH_ID + 1
        self.due[self._last_id] = call
        self._sent_into_silence.add(call)
        left_ms = (call.deadline - self._loop.time()) * 1000
        timeout_ms = math.ceil(min(max(left_ms, 1), UINT32_MAX))
        envelope = pb.Request(id=self._last_id, timeout_ms=timeout_ms)
        self._write(envelope.SerializeToString() + call.payload.data)
        return self._last_id

    def is_silent_since(self, call: Call) -> bool:
        return call in self._sent_into_silence

    def close(self) -> None:
        self._is_closed = True
        self._open_timer.cancel()
        self._opening.cancel()
        if self._transport:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._is_closed:
            self._transport.abort()
        elif self._token is None:
            self._open()
        else:
            self._write(pb.Request(id=_AUTH_ID, auth={"token": self._token}).SerializeToString())

    def connection_lost(self, error: Exception | None) -> None:
        self._lose(_explain(error) if error else "the server closed the connection")

    def eof_received(self) -> None:
        # Left to itself, the transport would wait until its unsent bytes were taken.
        self.connection_lost(None)

    def pause_writing(self) -> None:
        self._is_full = True

    def resume_writing(self) -> None:
        self._is_full = False
        # Not from within the transport's own write, where a second write that fails is mishandled.
        self._loop.call_soon(self._owner.on_ready)

    def data_received(self, data: bytes) -> None:
        self._sent_into_silence.clear()
        self._received += data
        while len(self._received) >= _HEADER.size and not self._is_closed:
            size, = _HEADER.unpack_from(self._received)
            end = _HEADER.size + size
            if size > _MAX_FRAME_BYTES:
                return self._lose(f"the server sent a frame of {size} bytes, over 128 MiB")
            if len(self._received) < end:
                return
            frame = bytes(self._received[_HEADER.size:end])
            del self._received[:end]
            self._read(frame)

    async def _connect(self) -> None:
        try:
            await self._loop.create_connection(lambda: self, self.address.host, self.address.port)
        except (OSError, ValueError) as error:  # the latter for a name that cannot be looked up
            self._lose(_explain(error))

    def _open(self) -> None:
        self._is_open = True
        self._open_timer.cancel()
        self._owner.on_ready()

    def _lose(self, cause: str) -> None:
        if not self._is_closed:
            self._owner.on_lost(self, cause)

    def _write(self, frame: bytes) -> None:
        assert self._transport
        self._transport.write(_HEADER.pack(len(frame)) + frame)

    def _read(self, frame: bytes) -> None:
        response = self._parse(frame)
        if response is None:
            self._lose("the server sent what is not a reply")
        elif _refuses_token(response):
            self._owner.on_denied(self, response.error.message)
        elif self._is_open:
            self._owner.on_response(self, self.due.pop(response.id, None), response)
        elif response.HasField("auth"):
            self._open()
        else:
            self._lose(describe(response.error.code, response.error.message))

    def _parse(self, frame: bytes) -> pb.Response | None:
        try:
            response = pb.Response.FromString(frame)
        except (DecodeError, UnicodeDecodeError):
            return None
        result, call = response.WhichOneof("result"), self.due.get(response.id)
        fits = result == call.payload.operation if call else result and response.id
        return response if fits or result == "error" else None


def _refuses_token(response: pb.Response) -> bool:
    code = response.error.code
    if response.id == _AUTH_ID and response.HasField("error"):
        return code not in (pb.ERROR_CODE_OVERLOADED, pb.ERROR_CODE_DRAINING)
    return response.id == 0 and code == pb.ERROR_CODE_DENIED


def _explain(error: Exception) -> str:
    # asyncio's text for a failed connect leaves out the reason.
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno)
    return str(error)
