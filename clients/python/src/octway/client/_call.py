"""A request, from its first attempt to its answer."""
from __future__ import annotations

import asyncio
import math
from typing import NamedTuple

from .._errors import InvalidError
from ..v1 import service_pb2 as pb

DEFAULT_TIMEOUT = 5.0


def checked_timeout(seconds: float) -> float:
    if not 0 < seconds < math.inf:
        raise InvalidError(f"a timeout must be a positive number of seconds, not {seconds}")
    return seconds


class Payload(NamedTuple):
    """A request less its id and timeout, which each attempt puts in front."""

    operation: str
    data: bytes
    map_hashes: tuple[str, ...]  # of the maps that it names that way

    @classmethod
    def of(cls, request: pb.Request) -> Payload:
        operation = str(request.WhichOneof("operation"))
        message = getattr(request, operation)
        if hasattr(message, "world"):
            worlds = [message.world]
        else:
            worlds = [request.put_map.edited, *request.travel.worlds]
        return cls(operation, request.SerializeToString(),
                   tuple(world.map_hash for world in worlds if world.map_hash))


class Call:
    timer: asyncio.TimerHandle

    def __init__(self, payload: Payload, deadline: float) -> None:
        self.payload = payload
        self.deadline = deadline
        self.response: asyncio.Future[pb.Response] = asyncio.get_running_loop().create_future()

    def finish(self, outcome: pb.Response | Exception) -> None:
        self.timer.cancel()
        if self.response.cancelled():
            return
        if isinstance(outcome, Exception):
            self.response.set_exception(outcome)
        else:
            self.response.set_result(outcome)
