"""For tests that must act before a short timeout passes, which a busy machine may prevent."""
import contextlib
import time
from collections.abc import Callable

from driver import Client
from mock import Mock
from rig import Rig


class TooSlow(Exception):
    """The test missed its moment, and so has shown nothing about the client."""


class Hurried:
    """A Find that has reached the mock, and is about to time out."""

    def __init__(self, client: Client, mock: Mock, timeout_ms: int, world: str = "yard") -> None:
        self.deadline = time.monotonic() + timeout_ms / 1000
        self.result = client.find(9, world, timeout_ms=timeout_ms)
        call = mock.poll(timeout_ms / 1000)
        if not call:
            raise TooSlow("the Find was not sent before its timeout")
        self.call = call

    def is_still_due(self) -> None:
        if time.monotonic() >= self.deadline:
            raise TooSlow("the Find's timeout passed before the mock had acted")


def with_short_timeout(test: Callable[[Rig, int], None]) -> Callable[[Rig], None]:
    """Gives the test a timeout. After TooSlow, and no other failure, it starts over with more."""
    def attempts(rig: Rig) -> None:
        for timeout_ms in (400, 1600):
            with contextlib.suppress(TooSlow), Rig(rig.driver) as fresh:
                return test(fresh, timeout_ms)
        test(rig, 6400)
    return attempts
