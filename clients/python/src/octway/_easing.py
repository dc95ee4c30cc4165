"""Hides the jump when a walk comes late, or begins before the one ahead of it has come.

The drawn position stays where it was, and its gap from the exact one then closes evenly.
"""
from __future__ import annotations

import math
from typing import NamedTuple

from ._segments import UNITS_PER_CELL
from ._walk import Position, Walk

_WIDEST_GAP = 8 * UNITS_PER_CELL  # a wider one is a teleport, or a long outage


class Easing(NamedTuple):
    speed: int = 0  # the last, other than 0, that the unit was seen at
    gap_x: int = 0
    gap_y: int = 0
    start: int = 0
    ticks: int = 0

    def drawn(self, time: int, exact: Position) -> tuple[int, int]:
        left = self.ticks - max(time - self.start, 0)
        if left <= 0:
            return exact.x, exact.y
        return (exact.x + _divide_toward_zero(self.gap_x * left, self.ticks),
                exact.y + _divide_toward_zero(self.gap_y * left, self.ticks))

    def after_handover(self, time: int, old: Walk, new: Walk) -> Easing:
        speed = new.speed or old.speed or self.speed
        before, after = old.at(time), new.at(time)
        if (before.x, before.y) == (after.x, after.y):
            return self._replace(speed=speed)
        x, y = self.drawn(time, before)
        gap_x, gap_y = x - after.x, y - after.y
        if not speed or max(abs(gap_x), abs(gap_y)) > _WIDEST_GAP:
            return Easing(speed)
        # At three quarters of its speed, so that with its own walking it is drawn at under twice.
        ticks = 4 * math.isqrt(gap_x**2 + gap_y**2) // (3 * speed) + 1
        return Easing(speed, gap_x, gap_y, time, ticks)


def _divide_toward_zero(dividend: int, divisor: int) -> int:
    return dividend // divisor if dividend >= 0 else -(-dividend // divisor)
