"""A walk's shape, without its time: a chain of segments, found by distance.

Only whole runs are stored, so a lookup is a binary search and a division, however many steps
there are. Lengths and positions are in millionths of a cell.
"""
from __future__ import annotations

import math
from bisect import bisect_right
from typing import NamedTuple

from ._errors import checked
from ._path import Cell, GridPath, runs_of

UNITS_PER_CELL = 1_000_000
_MAX_LEG_CELLS = 65_536


class Spot(NamedTuple):
    """A point that is `along` into the segment from `origin` to `end`, after `steps` others.

    On the lead and at the goal, `origin` is `end`.
    """

    x: int
    y: int
    along: int
    length: int  # of the segment, or 0 at the goal
    steps: int
    origin: Cell
    end: Cell

    @property
    def cell(self) -> Cell:
        half = UNITS_PER_CELL // 2
        return Cell((self.x + half) // UNITS_PER_CELL, (self.y + half) // UNITS_PER_CELL)

    @property
    def delta(self) -> tuple[int, int]:
        return self.end.x - self.origin.x, self.end.y - self.origin.y

    @property
    def is_on_lead(self) -> bool:
        return self.length > 0 and self.origin == self.end

    @property
    def is_between_cells(self) -> bool:
        """Whether it is within a step or a leg."""
        return self.along > 0 and self.origin != self.end

    def from_centre(self, cell: Cell) -> tuple[int, int]:
        return self.x - cell.x * UNITS_PER_CELL, self.y - cell.y * UNITS_PER_CELL


class _Run(NamedTuple):
    origin: Cell
    dx: int
    dy: int
    segment_length: int
    steps_before: int


class Segments:
    def __init__(self, path: GridPath, lead_x: int, lead_y: int, diagonal: int) -> None:
        self._path = path
        self._lead = lead_x, lead_y
        self._lead_length = int(math.sqrt(lead_x**2 + lead_y**2))
        self._runs: list[_Run] = []
        self._run_distances: list[int] = []
        self.length = self._lead_length
        steps = 0
        for origin, dx, dy, count in runs_of(path):
            if path.legs:
                checked("a walk's leg", max(abs(dx), abs(dy)), 0, _MAX_LEG_CELLS, is_limit=True)
                segment_length = int(UNITS_PER_CELL * math.sqrt(dx**2 + dy**2))
            else:
                segment_length = diagonal if dx and dy else UNITS_PER_CELL
            self._runs.append(_Run(origin, dx, dy, segment_length, steps))
            self._run_distances.append(self.length)
            self.length += segment_length * count
            steps += count

    def locate(self, distance: int) -> Spot:
        if distance >= self.length:
            goal = self._path.goal
            return Spot(goal.x * UNITS_PER_CELL, goal.y * UNITS_PER_CELL, 0, 0, self._path.steps,
                        goal, goal)
        if distance < self._lead_length:
            start = self._path.start
            x, y = (centre * UNITS_PER_CELL + lead + _part(-lead, distance, self._lead_length)
                    for centre, lead in zip(start, self._lead))
            return Spot(x, y, distance, self._lead_length, 0, start, start)
        index = bisect_right(self._run_distances, distance) - 1
        first, dx, dy, length, steps_before = self._runs[index]
        steps, along = divmod(distance - self._run_distances[index], length)
        origin = Cell(first.x + dx * steps, first.y + dy * steps)
        return Spot(origin.x * UNITS_PER_CELL + _part(dx * UNITS_PER_CELL, along, length),
                    origin.y * UNITS_PER_CELL + _part(dy * UNITS_PER_CELL, along, length),
                    along, length, steps_before + steps, origin, Cell(origin.x + dx, origin.y + dy))

    def join_cell(self, spot: Spot) -> Cell:
        if not spot.is_between_cells:
            return spot.origin
        return _join_cell_in_leg(spot) if self._path.legs else spot.end


def _part(delta: int, along: int, length: int) -> int:
    # In doubles, as in every other language: an exact product would round differently.
    return int(float(delta) * along / length)


def _join_cell_in_leg(spot: Spot) -> Cell:
    cell, (dx, dy) = spot.cell, spot.delta
    off_x, off_y = spot.from_centre(cell)
    if (off_x * dx if abs(dx) >= abs(dy) else off_y * dy) <= 0:
        return cell
    return next_cell_of_leg(spot.origin, dx, dy, cell)


def next_cell_of_leg(origin: Cell, dx: int, dy: int, cell: Cell) -> Cell:
    # The leg leaves the cell by whichever edge it meets first, or by both at a corner.
    to_x_edge = (2 * abs(cell.x - origin.x) + 1) * abs(dy)
    to_y_edge = (2 * abs(cell.y - origin.y) + 1) * abs(dx)
    return Cell(cell.x + (1 if dx > 0 else -1) * (to_x_edge <= to_y_edge),
                cell.y + (1 if dy > 0 else -1) * (to_x_edge >= to_y_edge))
