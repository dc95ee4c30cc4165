"""Cutting a path into a walk for each of its paces."""
from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ._errors import MalformedError, checked
from ._moves import join_moves
from ._path import Cell, GridPath, Run, runs_of
from ._walk import Walk
from ._wire import UINT32_MAX

PLAIN_PACE = 100


class Draft(NamedTuple):
    """A walk that is yet to be given its speed, start time and sequence."""

    walk: Walk
    pace: int

    def altered(self, **fields: int) -> Draft:
        return Draft(replace(self.walk, **fields), self.pace)


class PacedPath(NamedTuple):
    path: GridPath
    paces: list[tuple[int, int]]  # a number of steps, and their pace. They add up to the path

    @classmethod
    def of(cls, path: GridPath, pairs: Iterable[int]) -> PacedPath:
        """`pairs` are as in Route.paces. With none, all the ground is plain."""
        Walk(path)  # refuses a path that no walk can take
        numbers = [checked("a pace's steps or cost", number, 1, UINT32_MAX) for number in pairs]
        if not numbers:
            return cls(path, [(path.steps, PLAIN_PACE)])
        if len(numbers) % 2:
            raise MalformedError("the paces end in half a pair")
        if (steps := sum(numbers[::2])) != path.steps:
            raise MalformedError(f"the paces have {steps} steps, and the path {path.steps}")
        return cls(path, list(zip(numbers[::2], numbers[1::2])))

    def steps_to(self, cell: Cell) -> int | None:
        """How many steps or legs first bring the path to a cell, if any do."""
        if cell == self.path.start:
            return 0
        behind = 0
        for run in runs_of(self.path):
            away = max(abs(cell.x - run.origin.x), abs(cell.y - run.origin.y))
            steps = min(away, run.steps)
            if run.cell_after(steps) == cell:
                return behind + steps
            behind += run.steps
        return None

    def drafts(self, first: int, past: int, diagonal: int) -> list[Draft]:
        """From the step `first` up to the step `past`, with equal paces together."""
        pieces = groupby(self._paced_runs(first, past), key=lambda paced: paced[1])
        return [Draft(Walk(self._join([run for run, _ in piece]), diagonal=diagonal), pace)
                for pace, piece in pieces]

    def _paced_runs(self, first: int, past: int) -> Iterator[tuple[Run, int]]:
        """The runs between those steps, split where a pace ends."""
        paces = iter(self.paces)
        run_start = step = pace_end = 0
        for run in runs_of(self.path):
            run_end = run_start + run.steps
            while step < run_end:
                if step == pace_end:
                    steps, pace = next(paces)
                    pace_end += steps
                begin, step = max(step, first), min(run_end, pace_end)
                if (steps := min(step, past) - begin) > 0:
                    yield Run(run.cell_after(begin - run_start), run.dx, run.dy, steps), pace
            run_start = run_end

    def _join(self, runs: list[Run]) -> GridPath:
        start = runs[0].origin
        if self.path.legs:
            return GridPath(start, legs=[delta for run in runs for delta in (run.dx, run.dy)])
        return GridPath(start, moves=join_moves((run.dx, run.dy, run.steps) for run in runs))
