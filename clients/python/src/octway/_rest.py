"""The rest of a unit's way, for a Check after the world has changed, and cutting it short.

The rest is always steps. A leg becomes the cells that it enters, so a Check finds just the cell
that bars it, and pays no heed to the part that lies behind the unit.
"""
from collections.abc import Iterator

from ._moves import join_moves
from ._paces import Draft, PacedPath
from ._path import Cell, GridPath, runs_of
from ._segments import Spot, next_cell_of_leg
from ._walk import Walk, first_spot


def rest_of(way: list[Draft]) -> PacedPath:
    """`way` is a walk whose offset is where the unit is, and its continuations."""
    spot = first_spot(way[0].walk)
    start = spot.origin if _is_on_step(way[0].walk, spot) else spot.cell
    paces = []

    def runs() -> Iterator[tuple[int, int, int]]:
        cell, finished = start, spot.steps
        for walk, pace in way:
            steps = 0
            for dx, dy, count in _runs_ahead(walk, cell, finished):
                yield dx, dy, count
                steps += count
            if steps:
                paces.append((steps, pace))
            cell, finished = walk.path.goal, 0

    return PacedPath(GridPath(start, moves=join_moves(runs())), paces)


def legal_part(rest: PacedPath, steps: int, current: Draft) -> list[Draft]:
    """The first `steps` of a rest, from where `current`, the first of its way, has the unit."""
    walk, pace = current
    spot = first_spot(walk)
    is_on_step = _is_on_step(walk, spot)
    if is_on_step and spot.along and not steps:
        back = GridPath.from_cells([spot.end, spot.origin])
        return [Draft(Walk(back, offset=spot.length - spot.along, diagonal=walk.diagonal), pace)]
    start = rest.path.start
    first, *others = (rest.drafts(0, steps, walk.diagonal)
                      or [Draft(Walk(GridPath(start), diagonal=walk.diagonal), pace)])
    if is_on_step:
        return [first.altered(offset=spot.along), *others]
    lead_x, lead_y = spot.from_centre(start)
    return [first.altered(lead_x=lead_x, lead_y=lead_y), *others]


def is_past_corner(walk: Walk) -> bool:
    """A diagonal step passes its corners half way."""
    spot = first_spot(walk)
    return _is_on_step(walk, spot) and 2 * spot.along >= spot.length


def _is_on_step(walk: Walk, spot: Spot) -> bool:
    return spot.origin != spot.end and not walk.path.legs


def _runs_ahead(walk: Walk, cell: Cell, finished: int) -> Iterator[tuple[int, int, int]]:
    """The steps from `cell` to the goal, when so many of the walk's steps or legs are behind."""
    path = walk.path
    if cell != path.start and first_spot(walk).is_on_lead:
        yield path.start.x - cell.x, path.start.y - cell.y, 1
        cell = path.start
    for run in runs_of(path):
        ahead, finished = run.steps - finished, max(finished - run.steps, 0)
        if ahead <= 0:
            continue
        if not path.legs:
            yield run.dx, run.dy, ahead
            continue
        end = run.cell_after(1)
        while cell != end:
            entered = next_cell_of_leg(run.origin, run.dx, run.dy, cell)
            yield entered.x - cell.x, entered.y - cell.y, 1
            cell = entered
