"""The same client and outbox, for code without an event loop."""
from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from ._async import DEFAULT_MAP_BYTES, AsyncClient, Pending, T
from ._call import DEFAULT_TIMEOUT
from ._events import Event
from ._loop_thread import LoopThread
from ._outbox import DEFAULT_OUTBOX_BYTES, AsyncOutbox, OnDrop, OutboxState, check_wait, log_drop

if TYPE_CHECKING:
    from typing_extensions import Concatenate, ParamSpec

    P = ParamSpec("P")


def _blocking(operation: Callable[Concatenate[AsyncClient, P], Pending[T]]
              ) -> Callable[Concatenate[Client, P], T]:
    @functools.wraps(operation)
    def call(client: Client, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return client._thread.wait(operation(client._client, *args, **kwargs))
    return call


class Client:
    """Runs an AsyncClient on a thread of its own. Any number of threads may share it."""

    def __init__(self, addresses: str | Iterable[str], *, token: str | None = None,
                 timeout: float = DEFAULT_TIMEOUT, map_bytes: int = DEFAULT_MAP_BYTES) -> None:
        self._client = AsyncClient(addresses, token=token, timeout=timeout, map_bytes=map_bytes)
        self._thread = LoopThread()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Named one by one, so that a type checker sees each signature.
    find = _blocking(AsyncClient.find)
    check = _blocking(AsyncClient.check)
    reach = _blocking(AsyncClient.reach)
    sight = _blocking(AsyncClient.sight)
    view = _blocking(AsyncClient.view)
    pick = _blocking(AsyncClient.pick)
    travel = _blocking(AsyncClient.travel)
    plan = _blocking(AsyncClient.plan)
    get_map = _blocking(AsyncClient.get_map)
    put_map = _blocking(AsyncClient.put_map)
    info = _blocking(AsyncClient.info)
    record = _blocking(AsyncClient.record)
    snapshot = _blocking(AsyncClient.snapshot)
    watch = _blocking(AsyncClient.watch)
    list_matches = _blocking(AsyncClient.list_matches)

    def submit(self, operation: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Starts an operation without waiting for it: client.submit(client.find, ...)."""
        return self._thread.start(getattr(self._client, operation.__name__)(*args, **kwargs))

    def close(self) -> None:
        """Fails the unanswered requests, and any later ones, with ClosedError."""
        self._thread.close(self._client.close)


class Outbox:
    """Runs an AsyncOutbox, and its `on_drop`, on a thread of its own. Threads may share it."""

    def __init__(self, addresses: str | Iterable[str], *, token: str | None = None,
                 timeout: float = DEFAULT_TIMEOUT, max_bytes: int = DEFAULT_OUTBOX_BYTES,
                 on_drop: OnDrop = log_drop) -> None:
        self._outbox = AsyncOutbox(addresses, token=token, timeout=timeout, max_bytes=max_bytes,
                                   on_drop=on_drop)
        self._thread = LoopThread()

    def __enter__(self) -> Outbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def state(self) -> OutboxState:
        return self._outbox.state

    def add(self, match: str, events: Iterable[Event] = (), *, now: int = 0,
            ticks_per_second: int = 0) -> None:
        """As AsyncOutbox.add. It waits for the outbox's thread, and never for the recorder."""
        async def add(events: list[Event]) -> None:
            self._outbox.add(match, events, now=now, ticks_per_second=ticks_per_second)

        self._thread.wait(add(list(events)))

    def flush(self, timeout: float | None = None) -> OutboxState:
        """As AsyncOutbox.flush."""
        return self._thread.wait(self._outbox.flush(timeout))

    def close(self, timeout: float | None = None) -> OutboxState:
        """As AsyncOutbox.close."""
        check_wait(timeout)
        self._thread.close(lambda: self._outbox.close(timeout))
        return self.state
