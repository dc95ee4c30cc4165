"""A path in time. docs/walks.md has the rules."""
from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from ._errors import InvalidError, MalformedError, checked
from ._moves import join_moves
from ._path import Cell, GridPath
from ._segments import UNITS_PER_CELL, Segments, Spot
from ._wire import UINT32_MAX, message_field, number_field, read_fields, unzigzag, zigzag

MAX_EXACT = 2**53 - 1
_DEFAULT_DIAGONAL = 1_414_214


class Position(NamedTuple):
    """Where a unit is. `x`, `y` and `distance` are in millionths of a cell."""

    x: int
    y: int
    distance: int
    steps: int
    cell: Cell
    next: Cell
    arrived: bool


@dataclass(frozen=True)
class Walk:
    """A checked, immutable walk. Its fields are those of Walk in path.proto."""

    path: GridPath
    sequence: int = 0
    start_time: int = 0
    offset: int = 0
    speed: int = 0
    diagonal: int = 0
    lead_x: int = 0
    lead_y: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.path, GridPath):
            raise MalformedError("a walk's path must be an octway.GridPath")
        self._check("sequence", 0, UINT32_MAX)
        self._check("speed", 0, UINT32_MAX)
        vars(self)["diagonal"] = checked_diagonal(self.diagonal)
        self._check("lead_x", -UNITS_PER_CELL, UNITS_PER_CELL)
        self._check("lead_y", -UNITS_PER_CELL, UNITS_PER_CELL)
        self._check("start_time", 0, MAX_EXACT, is_limit=True)
        self._check("offset", 0, MAX_EXACT, is_limit=True)
        checked("the walk's length", self.length, 0, MAX_EXACT, is_limit=True)

    @classmethod
    def decode(cls, data: bytes) -> Walk:
        path = None
        fields = {}
        for field in read_fields(data):
            if field.number == 1:
                if path:
                    raise MalformedError("the walk has two paths")
                path = GridPath.decode(field.message("path"))
            elif name := {2: "sequence", 5: "speed", 6: "diagonal"}.get(field.number):
                fields[name] = field.uint32(name)
            elif name := {3: "start_time", 4: "offset"}.get(field.number):
                fields[name] = field.uint64(name)
            elif name := {7: "lead_x", 8: "lead_y"}.get(field.number):
                fields[name] = unzigzag(field.uint32(name))
        if not path:
            raise MalformedError("the walk has no path")
        return cls(path, **fields)

    def encode(self) -> bytes:
        return (message_field(1, self.path.encode()) + number_field(2, self.sequence)
                + number_field(3, self.start_time) + number_field(4, self.offset)
                + number_field(5, self.speed) + number_field(6, self.diagonal)
                + number_field(7, zigzag(self.lead_x)) + number_field(8, zigzag(self.lead_y)))

    @property
    def length(self) -> int:
        """In millionths of a cell, the lead included."""
        return self._segments.length

    @property
    def arrival_time(self) -> int | None:
        """None if the unit never arrives."""
        left = self.length - self.offset
        if left <= 0:
            return self.start_time
        if self.speed == 0:
            return None
        time = self.start_time + (left + self.speed - 1) // self.speed
        return time if time <= MAX_EXACT else None

    def at(self, time: int) -> Position:
        distance = self._distance(time)
        spot = self._segments.locate(distance)
        return Position(spot.x, spot.y, distance, spot.steps, spot.cell, spot.end,
                        distance == self.length)

    def join_cell(self, time: int) -> Cell:
        """Where a path must start to be spliced in at `time`."""
        return self._segments.join_cell(self._segments.locate(self._distance(time)))

    def with_speed(self, time: int, speed: int) -> Walk:
        return self._change(time, offset=self._distance(time), speed=speed)

    def pause(self, time: int) -> Walk:
        return self.with_speed(time, 0)

    def stop(self, time: int) -> Walk:
        """The walk that comes to rest on the join cell."""
        return self.splice(time, GridPath(self.join_cell(time)))

    def splice(self, time: int, path: GridPath) -> Walk:
        """The walk that goes on by `path`, which must start at the join cell."""
        spot = self._segments.locate(self._distance(time))
        join = self._segments.join_cell(spot)
        if path.start != join:
            raise InvalidError(
                f"the path starts at {tuple(path.start)}, not at the join cell {tuple(join)}")
        if spot.is_between_cells and not self.path.legs and not path.legs:
            return self._change(time, path=_after_step(spot, path), offset=spot.along,
                                lead_x=0, lead_y=0)
        lead_x, lead_y = spot.from_centre(join)
        return self._change(time, path=path, offset=0, lead_x=lead_x, lead_y=lead_y)

    def with_sequence(self, sequence: int) -> Walk:
        """The same walk, numbered to overrule one that was sent ahead."""
        return replace(self, sequence=sequence)

    @cached_property
    def _segments(self) -> Segments:
        return Segments(self.path, self.lead_x, self.lead_y, self.diagonal or _DEFAULT_DIAGONAL)

    def _check(self, name: str, least: int, most: int, is_limit: bool = False) -> None:
        vars(self)[name] = checked(name, getattr(self, name), least, most, is_limit=is_limit)

    def _distance(self, time: int) -> int:
        elapsed = max(0, checked_time(time) - self.start_time)
        return min(self.offset + elapsed * self.speed, self.length)

    def _change(self, time: int, **fields: object) -> Walk:
        sequence = checked("the next sequence", self.sequence + 1, 0, UINT32_MAX, is_limit=True)
        return replace(self, sequence=sequence, start_time=max(time, self.start_time), **fields)


class _Sequenced(Protocol):
    @property
    def sequence(self) -> int: ...

    @property
    def start_time(self) -> int: ...


_S = TypeVar("_S", bound=_Sequenced)


def in_force(walks: Iterable[_S], time: int) -> _S | None:
    """The one of a unit's walks, or of its events, that holds at `time`. None if none has begun."""
    time = checked_time(time)
    begun = [walk for walk in walks if walk.start_time <= time]
    return max(begun, key=lambda walk: walk.sequence) if begun else None


def checked_time(time: int) -> int:
    return checked("the time", time, 0, MAX_EXACT, error=InvalidError)


def checked_diagonal(diagonal: int) -> int:
    return checked("diagonal", diagonal, UNITS_PER_CELL if diagonal else 0, 2 * UNITS_PER_CELL)


def first_spot(walk: Walk) -> Spot:
    """Where the walk has its unit at its start time."""
    return walk._segments.locate(walk.offset)


def _after_step(spot: Spot, path: GridPath) -> GridPath:
    """The step that `spot` is within, and then `path`."""
    return GridPath(spot.origin, moves=join_moves([(*spot.delta, 1), *path.runs()]))
