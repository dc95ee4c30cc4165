"""Keeps each match's events until a recorder has stored them, as docs/recording.md asks of a game.

A match has one request in flight, with the oldest of its events, so they are stored in order and
those that are added meanwhile share the next. A request that is refused for its content is sent
again in halves, until the event at fault is alone and can be dropped.
"""
from __future__ import annotations

import asyncio
import contextlib
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Optional

from .._errors import InvalidError, checked
from .._walk import checked_time
from ..v1 import observe_pb2
from ..v1 import service_pb2 as pb
from ._call import DEFAULT_TIMEOUT, Payload, checked_timeout
from ._dispatcher import Dispatcher
from ._errors import ClosedError, OutboxFullError, ServiceError
from ._events import Event, read_event, write_record

DEFAULT_OUTBOX_BYTES = 64 << 20

# Well within a server's default limits on one request.
_REQUEST_EVENTS, _REQUEST_BYTES = 1024, 512 << 10
_RETRY_SECONDS = 0.25
# About what Python takes around an event's bytes, and for a match's queue and task.
_BYTES_PER_EVENT, _BYTES_PER_MATCH = 56, 2048

_log = logging.getLogger("octway")

OnDrop = Callable[[str, Optional[Event], ServiceError], object]


@dataclass(frozen=True)
class OutboxState:
    """Each event that was added is stored, waiting or dropped."""

    stored: int = 0
    waiting: int = 0
    dropped: int = 0
    used_bytes: int = 0
    failure: ServiceError | None = None  # why it is sending again, until a request succeeds


@dataclass
class _Match:
    name: str
    events: deque[bytes] = field(default_factory=deque)
    now: int = 0
    ticks_per_second: int = 0
    is_clock_unsent: bool = True
    batch_limit: int = _REQUEST_EVENTS
    sender: asyncio.Task[None] = field(init=False)

    @property
    def own_bytes(self) -> int:
        return len(self.name) + _BYTES_PER_MATCH

    def next_record(self) -> observe_pb2.RecordRequest:
        record = observe_pb2.RecordRequest(match=self.name, now=self.now,
                                           ticks_per_second=self.ticks_per_second)
        size = 0
        for event in islice(self.events, self.batch_limit):
            size += len(event)
            if record.events and size > _REQUEST_BYTES:
                break
            record.events.add().ParseFromString(event)
        return record


def check_wait(seconds: float | None) -> None:
    if seconds is not None and not 0 <= seconds < math.inf:
        raise InvalidError(f"a wait must be None or a number of seconds from 0, not {seconds}")


def log_drop(match: str, event: Event | None, error: ServiceError) -> None:
    what = f"sequence {event.sequence} of the unit {event.unit!r}" if event else "the clock"
    _log.warning("the match %r: dropped %s: %s", match, what, error)


class AsyncOutbox:
    """Records through an outage. It has its own connection, and belongs to one event loop."""

    def __init__(self, addresses: str | Iterable[str], *, token: str | None = None,
                 timeout: float = DEFAULT_TIMEOUT, max_bytes: int = DEFAULT_OUTBOX_BYTES,
                 on_drop: OnDrop = log_drop) -> None:
        """`on_drop(match, event, error)` is told of each event that the recorder will never take.

        The event is None if the request had only the clock.
        """
        self._timeout = checked_timeout(timeout)
        self._max_bytes = checked("max_bytes", max_bytes, 1, 2**63, error=InvalidError)
        self._on_drop = on_drop
        self._dispatcher = Dispatcher(addresses, token)
        self._matches: dict[str, _Match] = {}
        self._state = OutboxState()
        self._is_closed = False

    async def __aenter__(self) -> AsyncOutbox:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    @property
    def state(self) -> OutboxState:
        return self._state

    def add(self, match: str, events: Iterable[Event] = (), *, now: int = 0,
            ticks_per_second: int = 0) -> None:
        """Keeps the events, and the game's clock. If it raises, it has dropped these and no others.

        OutboxFullError means that there is no room for them.
        """
        events = list(events)
        try:
            # The clock goes with every event of its match, so a bad one would have all refused.
            self._keep(write_record(match, events, checked_time(now), ticks_per_second))
        except Exception:
            self._count(dropped=len(events))
            raise

    async def flush(self, timeout: float | None = None) -> OutboxState:
        """Waits until nothing is left to send, or for `timeout` seconds. Sending goes on anyway."""
        check_wait(timeout)
        with contextlib.suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self._wait_for_senders(), timeout)
        return self._state

    async def close(self, timeout: float | None = None) -> OutboxState:
        """Flushes for `timeout`, which is the outbox's own unless set, and drops what is left."""
        check_wait(timeout)
        try:
            await self.flush(self._timeout if timeout is None else timeout)
        finally:
            self._is_closed = True
            for match in self._matches.values():
                match.sender.cancel()
            self._matches.clear()
            left = self._state
            self._count(waiting=-left.waiting, dropped=left.waiting, used_bytes=-left.used_bytes)
            if left.waiting:
                _log.warning("closed an outbox with events left: %d%s", left.waiting, self._cause())
            await self._dispatcher.close()
        return self._state

    def _keep(self, record: observe_pb2.RecordRequest) -> None:
        if self._is_closed:
            raise ClosedError()
        events = [event.SerializeToString() for event in record.events]
        is_new = record.match not in self._matches
        match = _Match(record.match) if is_new else self._matches[record.match]
        size = _size(events) + (match.own_bytes if is_new else 0)
        if size > self._max_bytes - self._state.used_bytes:
            raise OutboxFullError(
                f"the outbox has no room within its {self._max_bytes} bytes{self._cause()}")
        if is_new:
            match.sender = asyncio.get_running_loop().create_task(self._send_all(match))
            self._matches[match.name] = match
        match.events += events
        match.now = max(match.now, record.now)
        match.ticks_per_second = record.ticks_per_second or match.ticks_per_second
        match.is_clock_unsent = True
        self._count(waiting=len(events), used_bytes=size)

    async def _wait_for_senders(self) -> None:
        while busy := [match.sender for match in self._matches.values() if not match.sender.done()]:
            await asyncio.wait(busy)

    async def _send_all(self, match: _Match) -> None:
        while match.events or match.is_clock_unsent:
            await self._send_oldest(match)
        del self._matches[match.name]
        self._count(used_bytes=-match.own_bytes)

    async def _send_oldest(self, match: _Match) -> None:
        record = match.next_record()
        sent = len(record.events)
        match.is_clock_unsent = False
        deadline = asyncio.get_running_loop().time() + self._timeout
        try:
            await self._dispatcher.send(Payload.of(pb.Request(record=record)), deadline)
        except ServiceError as error:
            if error.code not in (pb.ERROR_CODE_BAD_REQUEST, pb.ERROR_CODE_TOO_BIG):
                self._state = replace(self._state, failure=error)
                match.is_clock_unsent = True
                await asyncio.sleep(_RETRY_SECONDS)
            elif sent > 1:
                match.batch_limit = sent // 2
            else:
                self._drop(match, read_event(record.events[0]) if sent else None, error)
        else:
            self._state = replace(self._state, failure=None)
            match.batch_limit = min(2 * match.batch_limit, _REQUEST_EVENTS)
            self._release(match, stored=sent)

    def _drop(self, match: _Match, event: Event | None, error: ServiceError) -> None:
        if event:
            self._release(match, dropped=1)
            match.is_clock_unsent = True
        # Not from this task, which a callback that raises would end.
        asyncio.get_running_loop().call_soon(self._on_drop, match.name, event, error)

    def _release(self, match: _Match, stored: int = 0, dropped: int = 0) -> None:
        events = [match.events.popleft() for _ in range(stored + dropped)]
        self._count(stored=stored, dropped=dropped, waiting=-len(events), used_bytes=-_size(events))

    def _count(self, stored: int = 0, waiting: int = 0, dropped: int = 0,
               used_bytes: int = 0) -> None:
        # A new state each time, so that another thread reads counts that agree.
        old = self._state
        self._state = OutboxState(old.stored + stored, old.waiting + waiting, old.dropped + dropped,
                                  old.used_bytes + used_bytes, old.failure)

    def _cause(self) -> str:
        return f"; the last failure was {self._state.failure}" if self._state.failure else ""


def _size(events: list[bytes]) -> int:
    return sum(len(event) + _BYTES_PER_EVENT for event in events)
