"""An event loop on a thread of its own, for callers that have none."""
from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future

from ._async import Pending, T
from ._errors import ClosedError


class LoopThread:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._lock = threading.Lock()
        self._is_closed = False
        self._closing: asyncio.Future[Callable[[], Awaitable[object]]] = self._loop.create_future()
        self._thread = threading.Thread(target=self._run, name="octway", daemon=True)
        self._thread.start()

    def start(self, pending: Pending[T]) -> Future[T]:
        with self._lock:
            if not self._is_closed and self._thread.is_alive():
                return asyncio.run_coroutine_threadsafe(pending, self._loop)
        pending.close()
        if self._is_closed:
            raise ClosedError()
        raise RuntimeError("a client or outbox does not survive a fork: make one in each process")

    def wait(self, pending: Pending[T]) -> T:
        try:
            self._refuse_own_thread()
        except RuntimeError:
            pending.close()
            raise
        return self.start(pending).result()

    def close(self, last_step: Callable[[], Awaitable[object]]) -> None:
        """Takes no more, runs `last_step`, which must bring every task to an end, and waits."""
        self._refuse_own_thread()
        with self._lock:
            if not self._is_closed:
                self._is_closed = True
                self._loop.call_soon_threadsafe(self._closing.set_result, last_step)
        self._thread.join()

    def _refuse_own_thread(self) -> None:
        if threading.current_thread() is self._thread:
            raise RuntimeError("a callback must not wait for its own client or outbox; "
                               "with a client, use submit")

    def _run(self) -> None:
        serving = self._loop.create_task(self._serve_until_closed())
        while not serving.done():
            # These two escape from a future's callback, and would leave every caller waiting.
            with contextlib.suppress(SystemExit, KeyboardInterrupt):
                self._loop.run_until_complete(serving)
        self._loop.close()

    async def _serve_until_closed(self) -> None:
        last_step = await self._closing
        await last_step()
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(tasks)
        await asyncio.sleep(0)  # hands the last tasks' outcomes to their futures
