"""A request, from its first attempt to its answer."""
from __future__ import annotations

import asyncio
from typing import NamedTuple

from ..v1 import service_pb2 as pb


class Payload(NamedTuple):
    """A request less its id and timeout, which each attempt puts in front."""

    operation: str
    data: bytes
    map_hash: str  # of the map that it asks for, if it names one that way

    @classmethod
    def of(cls, request: pb.Request) -> Payload:
        operation = str(request.WhichOneof("operation"))
        message = getattr(request, operation)
        world = message.world if hasattr(message, "world") else request.put_map.edited
        return cls(operation, request.SerializeToString(), world.map_hash)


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
