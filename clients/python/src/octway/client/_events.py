"""What a recorder stores, with walks as the decoder's type. observe.proto explains the fields."""
from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Union

from .._errors import InvalidError, checked
from .._walk import MAX_EXACT, Walk
from .._wire import UINT32_MAX
from ..v1 import observe_pb2, path_pb2
from ._messages import read_walk, write_walk


@dataclass(frozen=True)
class WalkEvent:
    unit: str
    walk: Walk
    map: str = ""
    map_hash: str = ""

    @property
    def sequence(self) -> int:
        return self.walk.sequence

    @property
    def start_time(self) -> int:
        return self.walk.start_time


@dataclass(frozen=True)
class Departure:
    """The unit has left at `start_time`. `sequence` ranks this among its walks."""

    unit: str
    sequence: int
    start_time: int

    def __post_init__(self) -> None:
        checked("sequence", self.sequence, 0, UINT32_MAX)
        checked("start_time", self.start_time, 0, MAX_EXACT, is_limit=True)


Event = Union[WalkEvent, Departure]


@dataclass(frozen=True)
class EventPage:
    events: list[Event]
    cursor: int
    more: bool
    now: int
    ticks_per_second: int


def write_record(match: str, events: Iterable[Event], now: int,
                 ticks_per_second: int) -> observe_pb2.RecordRequest:
    return observe_pb2.RecordRequest(match=match, events=map(_write_event, events), now=now,
                                     ticks_per_second=ticks_per_second)


def _write_event(event: Event) -> observe_pb2.WalkEvent:
    if isinstance(event, Departure):
        pathless = path_pb2.Walk(sequence=event.sequence, start_time=event.start_time)
        return observe_pb2.WalkEvent(unit=event.unit, walk=pathless)
    if not isinstance(event, WalkEvent) or not isinstance(event.walk, Walk):
        raise InvalidError("an event is a WalkEvent with an octway.Walk, or a Departure")
    return observe_pb2.WalkEvent(unit=event.unit, map=event.map, map_hash=event.map_hash,
                                 walk=write_walk(event.walk))


def read_page(page: observe_pb2.EventPage) -> EventPage:
    return EventPage(list(map(read_event, page.events)), page.cursor, page.more, page.now,
                     page.ticks_per_second)


def read_event(event: observe_pb2.WalkEvent) -> Event:
    walk = event.walk
    if not walk.HasField("path"):
        return Departure(event.unit, walk.sequence, walk.start_time)
    return WalkEvent(event.unit, read_walk(walk), event.map, event.map_hash)
