"""Gets each request answered by one of the addresses, by the table in docs/clients.md.

A call is either waiting here or due on one connection. Failures move it back to waiting.
"""
from __future__ import annotations

import asyncio
from collections import OrderedDict
from collections.abc import Iterable

from .._errors import InvalidError
from ..v1 import service_pb2 as pb
from ._address import Address
from ._call import Call, Payload
from ._connection import Connection
from ._errors import ClosedError, ServiceError, describe

_GRACE_SECONDS = 0.25


class Dispatcher:
    def __init__(self, addresses: str | Iterable[str], token: str | None) -> None:
        texts = [addresses] if isinstance(addresses, str) else addresses
        self._addresses = [Address(text) for text in texts]  # the one in use comes first
        if not self._addresses:
            raise InvalidError("a client needs at least one address")
        self._token = token
        self._connections: dict[Address, Connection] = {}
        self._draining: set[Connection] = set()
        self._waiting: OrderedDict[Call, None] = OrderedDict()
        self._rest_timer: asyncio.TimerHandle | None = None
        self._last_cause: str | None = None
        self._is_closed = False

    async def send(self, payload: Payload, deadline: float) -> pb.Response:
        if self._is_closed:
            raise ClosedError()
        call = Call(payload, deadline)
        self._enqueue(call)
        self._send_waiting()
        try:
            return await call.response
        finally:
            if call in self._waiting:  # it was cancelled
                del self._waiting[call]
                call.timer.cancel()

    async def close(self) -> None:
        self._is_closed = True
        calls = self._take_waiting()
        for connection in [*self._connections.values(), *self._draining]:
            calls += self._drop(connection)
        for call in calls:
            call.finish(ClosedError())
        self._send_waiting()
        await asyncio.sleep(0)  # transports close their sockets on the loop's next turn

    def on_ready(self) -> None:
        self._send_waiting()

    def on_response(self, connection: Connection, call: Call | None, response: pb.Response) -> None:
        code, message = response.error.code, response.error.message
        # After any error without an id, the server sends what is due and closes.
        is_ending = response.id == 0 or code == pb.ERROR_CODE_DRAINING
        if is_ending or code == pb.ERROR_CODE_OVERLOADED:
            self._rest(connection.address, describe(code, message))
            if is_ending and self._connections.get(connection.address) is connection:
                self._draining.add(self._connections.pop(connection.address))
            if call:
                self._resend(call)
            elif code == pb.ERROR_CODE_TOO_BIG and connection.due:
                largest = max(connection.due, key=lambda id: len(connection.due[id].payload.data))
                connection.due.pop(largest).finish(ServiceError(code, message))
            self._send_waiting()
        else:
            connection.address.forgive()
            if call:
                call.finish(ServiceError(code, message) if response.HasField("error") else response)
        self._close_if_spent(connection)

    def on_denied(self, connection: Connection, message: str) -> None:
        calls = self._drop(connection)
        if connection.address is self._addresses[0]:
            calls += self._take_waiting()
        for call in calls:
            call.finish(ServiceError(pb.ERROR_CODE_DENIED, message))
        self.on_lost(connection, describe(pb.ERROR_CODE_DENIED, message))

    def on_lost(self, connection: Connection, cause: str) -> None:
        self._rest(connection.address, cause)
        for call in self._drop(connection):
            self._resend(call)
        self._send_waiting()

    def _enqueue(self, call: Call) -> None:
        self._waiting[call] = None
        call.timer = asyncio.get_running_loop().call_at(call.deadline, self._expire_waiting, call)

    def _resend(self, call: Call) -> None:
        call.timer.cancel()
        if not call.response.cancelled():
            self._enqueue(call)

    def _take_waiting(self) -> list[Call]:
        calls = list(self._waiting)
        self._waiting.clear()
        return calls

    def _send_waiting(self) -> None:
        if self._rest_timer:
            self._rest_timer.cancel()
        connection = self._choose_connection() if self._waiting else None
        loop = asyncio.get_running_loop()
        while connection and connection.is_ready and self._waiting:
            call, _ = self._waiting.popitem(last=False)
            call.timer.cancel()
            if call.deadline <= loop.time():
                call.finish(self._timed_out("no address could take the request"))
            elif not call.response.cancelled():
                call.timer = loop.call_at(call.deadline + _GRACE_SECONDS, self._expire_due,
                                          connection, connection.send(call))

    def _choose_connection(self) -> Connection | None:
        """While every address rests there is none, and a timer tries again."""
        loop = asyncio.get_running_loop()
        for index, address in enumerate(self._addresses):
            if address.rests_until <= loop.time():
                self._turn_to(index)
                if address not in self._connections:
                    self._connections[address] = Connection(self, address, self._token)
                return self._connections[address]
        soonest = min(address.rests_until for address in self._addresses)
        self._rest_timer = loop.call_at(soonest, self._send_waiting)
        return None

    def _turn_to(self, index: int) -> None:
        self._addresses = self._addresses[index:] + self._addresses[:index]

    def _rest(self, address: Address, cause: str) -> None:
        self._last_cause = f"{address.text}: {cause}"
        address.rest(asyncio.get_running_loop().time())
        if address is self._addresses[0]:
            self._turn_to(1)

    def _drop(self, connection: Connection) -> list[Call]:
        """Closes it, and gives the calls that were due."""
        connection.close()
        self._draining.discard(connection)
        if self._connections.get(connection.address) is connection:
            del self._connections[connection.address]
        calls = list(connection.due.values())
        connection.due.clear()
        return calls

    def _close_if_spent(self, connection: Connection) -> None:
        if connection in self._draining and not connection.due:
            self._drop(connection)
        elif connection.is_clogged:
            # It takes no request, so none would ever find it silent.
            self.on_lost(connection, "the server stopped reading")

    def _expire_waiting(self, call: Call) -> None:
        del self._waiting[call]
        call.finish(self._timed_out("no address could take the request"))

    def _expire_due(self, connection: Connection, id: int) -> None:
        call = connection.due.pop(id)
        call.finish(self._timed_out(f"no answer came from {connection.address.text}"))
        if connection.is_silent_since(call):
            self.on_lost(connection, "the connection went silent")
        else:
            self._close_if_spent(connection)

    def _timed_out(self, what: str) -> ServiceError:
        cause = f"; the last failure was {self._last_cause}" if self._last_cause else ""
        return ServiceError(pb.ERROR_CODE_DEADLINE, f"{what} in time{cause}")
