"""A path: start + compressed moves + goal."""
from __future__ import annotations

import base64
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ._errors import InvalidError, MalformedError, OctwayError, checked
from ._moves import DIRECTIONS, MAX_STEPS, format_moves, join_moves, parse_moves
from ._wire import (INT32_MAX, INT32_MIN, UINT32_MAX, message_field, number_field, packed_field,
                    read_fields, unzigzag, zigzag)


class Cell(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True, init=False)
class GridPath:
    """A checked, immutable path. Its fields are those of GridPath in path.proto."""

    start: Cell
    goal: Cell
    steps: int
    moves: tuple[int, ...]
    legs: tuple[int, ...]

    def __init__(self, start: tuple[int, int], goal: tuple[int, int] | None = None,
                 steps: int | None = None, moves: Iterable[int] = (),
                 legs: Iterable[int] = ()) -> None:
        """`goal` and `steps` are checked if given, and worked out if not."""
        if steps is not None:
            checked("steps", steps, 0, MAX_STEPS, is_limit=True)
        vars(self).update(
            start=checked_cell(*start),
            moves=tuple(checked("a move", move, 0, UINT32_MAX) for move in moves),
            legs=tuple(checked("a leg", delta, INT32_MIN, INT32_MAX) for delta in legs))
        end, taken = self._follow()
        if steps is not None and steps != taken:
            raise MalformedError(f"steps is {steps}, but the path takes {taken}")
        if goal is not None and tuple(goal) != end:
            raise MalformedError(f"the goal is {tuple(goal)}, but the path ends on {tuple(end)}")
        vars(self).update(goal=end, steps=checked("steps", taken, 0, MAX_STEPS, is_limit=True))

    @classmethod
    def decode(cls, data: bytes) -> GridPath:
        start = goal = Cell(0, 0)
        steps = 0
        moves: list[int] = []
        legs: list[int] = []
        for field in read_fields(data):
            if field.number == 1:
                start = _merge_cell(start, field.message("start"))
            elif field.number == 2:
                moves += field.repeated("moves")
            elif field.number == 3:
                goal = _merge_cell(goal, field.message("goal"))
            elif field.number == 4:
                steps = field.uint32("steps")
            elif field.number == 5:
                legs += map(unzigzag, field.repeated("legs"))
        return cls(start, goal, steps, moves, legs)

    @classmethod
    def from_token(cls, token: str) -> GridPath:
        """Decodes base64url, with or without its padding."""
        digits = token.rstrip("=")
        padded = digits + "=" * (-len(digits) % 4)
        if (not re.fullmatch("[A-Za-z0-9_-]*", digits) or len(digits) % 4 == 1
                or token not in (digits, padded)):
            raise MalformedError("the token is not base64url")
        return cls.decode(base64.urlsafe_b64decode(padded))

    @classmethod
    def from_text(cls, start: tuple[int, int], text: str, *, y_up: bool = False) -> GridPath:
        """Reads moves such as "E1,NE6". North is -y, or +y on a map that has `y_up`."""
        return cls(start, moves=parse_moves(text, y_up))

    @classmethod
    def from_cells(cls, cells: Iterable[tuple[int, int]]) -> GridPath:
        """The path through points of which each is beside the one before."""
        points = [checked_cell(*cell) for cell in cells]
        if not points:
            raise MalformedError("a path has at least one cell")
        steps = ((to.x - at.x, to.y - at.y, 1) for at, to in zip(points, points[1:]))
        return cls(points[0], moves=join_moves(steps))

    def encode(self) -> bytes:
        return (message_field(1, _encode_cell(self.start)) + packed_field(2, self.moves)
                + message_field(3, _encode_cell(self.goal)) + number_field(4, self.steps)
                + packed_field(5, map(zigzag, self.legs)))

    def to_token(self) -> str:
        return base64.urlsafe_b64encode(self.encode()).decode().rstrip("=")

    def to_text(self, *, y_up: bool = False) -> str:
        """Its moves, as `from_text` reads them."""
        if self.legs:
            raise InvalidError("an any-angle path has legs, which are not compass moves")
        return format_moves(self.moves, y_up)

    def runs(self) -> Iterator[tuple[int, int, int]]:
        """Yields dx, dy and count of each straight run. A leg is a run of one."""
        for move in self.moves:
            dx, dy = DIRECTIONS[move & 7]
            yield dx, dy, move >> 3
        for dx, dy in zip(self.legs[::2], self.legs[1::2]):
            yield dx, dy, 1

    def cells(self) -> Iterator[Cell]:
        """Yields the start, then the end of each step or leg."""
        x, y = self.start
        yield self.start
        for dx, dy, count in self.runs():
            for _ in range(count):
                x, y = x + dx, y + dy
                yield Cell(x, y)

    def _follow(self) -> tuple[Cell, int]:
        """Checks the runs, and gives their end and their steps."""
        if self.moves and self.legs:
            raise MalformedError("the path has both moves and legs")
        if len(self.legs) % 2:
            raise MalformedError("the path ends in half a leg")
        if any(move & 7 == after & 7 for move, after in zip(self.moves, self.moves[1:])):
            raise MalformedError("a run is in the direction of the one before")
        end, steps = self.start, 0
        for dx, dy, count in self.runs():
            if count == 0:
                raise MalformedError("a run has no steps")
            if dx == dy == 0:
                raise MalformedError("a leg is 0, 0")
            end = checked_cell(end.x + dx * count, end.y + dy * count)
            steps += count
        return end, steps


class Run(NamedTuple):
    """A straight run, or a leg, in its place."""

    origin: Cell
    dx: int
    dy: int
    steps: int

    def cell_after(self, steps: int) -> Cell:
        return Cell(self.origin.x + self.dx * steps, self.origin.y + self.dy * steps)


def runs_of(path: GridPath) -> Iterator[Run]:
    origin = path.start
    for dx, dy, steps in path.runs():
        run = Run(origin, dx, dy, steps)
        yield run
        origin = run.cell_after(steps)


def checked_cell(x: int, y: int, error: type[OctwayError] = MalformedError) -> Cell:
    return Cell(checked("a cell's x", x, INT32_MIN, INT32_MAX, error=error),
                checked("a cell's y", y, INT32_MIN, INT32_MAX, error=error))


def _merge_cell(cell: Cell, data: bytes) -> Cell:
    x, y = cell
    for field in read_fields(data):
        if field.number == 1:
            x = unzigzag(field.uint32("a cell's x"))
        elif field.number == 2:
            y = unzigzag(field.uint32("a cell's y"))
    return Cell(x, y)


def _encode_cell(cell: Cell) -> bytes:
    return number_field(1, zigzag(cell.x)) + number_field(2, zigzag(cell.y))
