"""The same operations for code without an event loop."""
from __future__ import annotations

import asyncio
import contextlib
import functools
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from ._async import DEFAULT_MAP_BYTES, DEFAULT_TIMEOUT, AsyncClient, Pending, T
from ._errors import ClosedError

if TYPE_CHECKING:
    from typing_extensions import Concatenate, ParamSpec

    P = ParamSpec("P")


def _blocking(operation: Callable[Concatenate[AsyncClient, P], Pending[T]]
              ) -> Callable[Concatenate[Client, P], T]:
    @functools.wraps(operation)
    def call(client: Client, /, *args: P.args, **kwargs: P.kwargs) -> T:
        client._refuse_own_thread()
        return client._start(operation(client._client, *args, **kwargs)).result()
    return call


class Client:
    """Runs an AsyncClient on a thread of its own. Any number of threads may share it."""

    def __init__(self, addresses: str | Iterable[str], *, token: str | None = None,
                 timeout: float = DEFAULT_TIMEOUT, map_bytes: int = DEFAULT_MAP_BYTES) -> None:
        self._client = AsyncClient(addresses, token=token, timeout=timeout, map_bytes=map_bytes)
        self._loop = asyncio.new_event_loop()
        self._lock = threading.Lock()
        self._is_closed = False
        self._closing: asyncio.Future[None] = self._loop.create_future()
        self._thread = threading.Thread(target=self._run, name="octway", daemon=True)
        self._thread.start()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    find = _blocking(AsyncClient.find)
    check = _blocking(AsyncClient.check)
    reach = _blocking(AsyncClient.reach)
    sight = _blocking(AsyncClient.sight)
    get_map = _blocking(AsyncClient.get_map)
    put_map = _blocking(AsyncClient.put_map)
    info = _blocking(AsyncClient.info)
    record = _blocking(AsyncClient.record)
    snapshot = _blocking(AsyncClient.snapshot)
    watch = _blocking(AsyncClient.watch)

    def submit(self, operation: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Starts an operation without waiting for it: client.submit(client.find, ...)."""
        return self._start(getattr(self._client, operation.__name__)(*args, **kwargs))

    def close(self) -> None:
        """Fails the unanswered requests, and any later ones, with ClosedError."""
        self._refuse_own_thread()
        with self._lock:
            if not self._is_closed:
                self._is_closed = True
                self._loop.call_soon_threadsafe(self._closing.set_result, None)
        self._thread.join()

    def _start(self, pending: Pending[T]) -> Future[T]:
        with self._lock:
            if not self._is_closed and self._thread.is_alive():
                return asyncio.run_coroutine_threadsafe(pending, self._loop)
        pending.close()
        if self._is_closed:
            raise ClosedError()
        raise RuntimeError("a Client does not survive a fork: make one in each process")

    def _refuse_own_thread(self) -> None:
        if threading.current_thread() is self._thread:
            raise RuntimeError("a future's callback must not wait for its own client: use submit")

    def _run(self) -> None:
        serving = self._loop.create_task(self._serve_until_closed())
        while not serving.done():
            # These two escape from a future's callback, and would leave every caller waiting.
            with contextlib.suppress(SystemExit, KeyboardInterrupt):
                self._loop.run_until_complete(serving)
        self._loop.close()

    async def _serve_until_closed(self) -> None:
        await self._closing
        await self._client.close()
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(tasks)
        await asyncio.sleep(0)  # hands the last tasks' outcomes to their futures
