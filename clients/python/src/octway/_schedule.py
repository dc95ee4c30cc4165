"""A timeline's walks, in order both of sequence and of start time.

A path with several paces is a walk for each, and each starts when the last has arrived:

    time ---------------------------------------------------->
         | road | mud             | road |                        an order
         | road | mud  | stunned  | mud        | road |           and then a stun

A pause is a walk of speed 0, and then the same walk again. If no end is set for the pause, that
and the walks after it are held: they have no start time, and are not sent.
"""
from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ._errors import InvalidError, checked
from ._paces import PLAIN_PACE, Draft
from ._walk import MAX_EXACT, Walk
from ._wire import UINT32_MAX

_MAX_WALKS = 4096
_NEVER = MAX_EXACT + 1


class Gait(NamedTuple):
    """What times a unit's walks."""

    speed: int = 0  # on plain ground
    stunned_until: int = 0


@dataclass
class _Part:
    walk: Walk
    pace: int
    is_news: bool = True


class Schedule:
    def __init__(self) -> None:
        self.gait = Gait()
        self._parts: list[_Part] = []
        self._held: list[Draft] = []

    @property
    def is_empty(self) -> bool:
        return not self._parts

    @property
    def last(self) -> Walk | None:
        """The walk that ends the unit's way, unless that is held."""
        return self._parts[-1].walk if self._parts and not self._held else None

    def at(self, time: int) -> Draft:
        """The walk in force, or the first if none has begun."""
        if self.is_empty:
            raise InvalidError("the timeline has no walk: place the unit first")
        part = self._parts[self._index_at(time)]
        return Draft(part.walk, part.pace)

    def walks(self, time: int, until: int = MAX_EXACT) -> list[Walk]:
        """That walk, and the later ones that begin by `until`."""
        return [part.walk for part in self._parts[self._index_at(time):self._index_at(until) + 1]]

    def way_from(self, time: int) -> list[Draft]:
        """That walk with its offset at `time`, and its continuations."""
        current = self.at(time)
        walk = current.walk
        way = [current.altered(offset=walk.at(time).distance)]
        timed = [Draft(part.walk, part.pace) for part in self._parts[self._index_at(time) + 1:]]
        may_be_pause = True
        for index, draft in enumerate(timed + self._held):
            is_held = index >= len(timed)
            resumes = may_be_pause and _resumes(walk, draft.walk)
            if not resumes:
                is_in_time = is_held or draft.walk.start_time >= _arrival(walk)
                if not is_in_time or not _starts_at_goal(walk, draft.walk):
                    break
                way.append(draft)
            walk, may_be_pause = draft.walk, not resumes and not is_held
        return way

    def take_news(self) -> list[Walk]:
        news = [part for part in self._parts if part.is_news]
        for part in news:
            part.is_news = False
        return [part.walk for part in news]

    def drop_before(self, time: int) -> None:
        del self._parts[:self._index_at(time)]

    def replace(self, time: int, drafts: list[Draft], gait: Gait) -> None:
        """Times and numbers the drafts, which take over at `time`. A failure changes nothing."""
        timed, held = _set_times(time, drafts, gait)
        highest = self._parts[-1].walk.sequence if self._parts else 0
        checked("the next sequence", highest + len(timed), 0, UINT32_MAX, is_limit=True)
        kept = [part for part in self._parts if part.walk.start_time < time]
        check_walk_count(len(kept) + len(timed) + len(held))
        self._parts = kept + [_Part(walk.with_sequence(sequence), pace)
                              for sequence, (walk, pace) in enumerate(timed, highest + 1)]
        self._held, self.gait = held, gait

    def insert(self, walk: Walk) -> bool:
        """Puts a walk in its place, or gives False if it could never be in force."""
        parts = self._parts
        past = len(parts)
        while past and parts[past - 1].walk.sequence >= walk.sequence:
            past -= 1
        later = parts[past].walk if past < len(parts) else None
        if later and (later.sequence == walk.sequence or later.start_time <= walk.start_time):
            return False
        first = past
        while first and parts[first - 1].walk.start_time >= walk.start_time:
            first -= 1
        held = self._held if later else []
        check_walk_count(len(parts) - (past - first) + 1 + len(held))
        self._held, self.gait = held, self.gait._replace(speed=self.gait.speed or walk.speed)
        parts[first:past] = [_Part(walk, _pace_of(walk, self.gait.speed))]
        return True

    def _index_at(self, time: int) -> int:
        index = 0
        for part in islice(self._parts, 1, None):
            if part.walk.start_time > time:
                break
            index += 1
        return index


def check_walk_count(count: int) -> None:
    checked("the number of a timeline's walks", count, 1, _MAX_WALKS, is_limit=True)


def _set_times(time: int, drafts: list[Draft], gait: Gait) -> tuple[list[Draft], list[Draft]]:
    """Those that get a start, behind a pause if the unit may not go yet, and those held."""
    def started(draft: Draft, start: int) -> Draft:
        speed = _clamp(gait.speed * PLAIN_PACE // draft.pace) if gait.speed else 0
        return draft.altered(start_time=start, speed=speed)

    unfinished = [draft for draft in drafts if draft.walk.offset < draft.walk.length]
    if not unfinished:
        return [started(drafts[-1], time)], []
    start = max(time, gait.stunned_until) if gait.speed else _NEVER
    timed = [unfinished[0].altered(start_time=time, speed=0)] if start > time else []
    for index, draft in enumerate(unfinished):
        if start >= _NEVER:
            return timed, unfinished[index:]
        timed.append(started(draft, start))
        start = _arrival(timed[-1].walk)
    return timed, []


def _pace_of(walk: Walk, unit_speed: int) -> int:
    """The one that makes the walk's speed out of the unit's."""
    if not walk.speed:
        return PLAIN_PACE
    return _clamp((unit_speed * PLAIN_PACE + walk.speed // 2) // walk.speed)


def _clamp(speed_or_pace: int) -> int:
    return min(max(speed_or_pace, 1), UINT32_MAX)


def _arrival(walk: Walk) -> int:
    time = walk.arrival_time
    return _NEVER if time is None else time


def _starts_at_goal(walk: Walk, after: Walk) -> bool:
    return after.path.start == walk.path.goal and after.lead_x == after.lead_y == 0


def _resumes(paused: Walk, after: Walk) -> bool:
    return (paused.speed == 0 and paused.path == after.path and paused.offset == after.offset
            and (paused.lead_x, paused.lead_y) == (after.lead_x, after.lead_y))
