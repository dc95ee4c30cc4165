"""One unit's movement. docs/movement.md has the loop of each end, and docs/walks.md the rules."""
from __future__ import annotations

import enum
import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from ._easing import Easing
from ._errors import InvalidError, checked
from ._paces import PLAIN_PACE, Draft, PacedPath
from ._path import Cell, GridPath
from ._rest import is_past_corner, legal_part, rest_of
from ._schedule import Gait, Schedule, check_walk_count
from ._walk import MAX_EXACT, Position, Walk, checked_diagonal, checked_time
from ._wire import UINT32_MAX, message_field, read_fields


class Uptake(enum.Enum):
    """What became of an answer."""

    TAKEN = "taken"
    STALE = "stale"  # a later request has taken its place, so forget it
    ASK_AGAIN = "ask-again"  # it is still wanted, but the unit or the world has moved on


@dataclass
class _Order:
    ticket: int
    time: int
    is_claim: bool = False
    is_outdated: bool = False  # the world has changed since


@dataclass
class _Rest:
    ticket: int
    time: int
    way: PacedPath
    is_outdated: bool = False  # the walks have changed since


class Timeline:
    """The walk in force, and those sent ahead. The game server and each client keep one per unit.

    `now` is the game's clock, which must not go back. Each change begins exactly where the unit is,
    and replaces what was sent ahead. A call that raises leaves the unit's movement as it was.
    """

    _added_at: int | None  # the easing has taken every handover up to then
    _last_drawn: tuple[int, Easing] | None  # a time and its easing, until the walks change
    _changed_at: int  # when the last change takes effect. No later one does so sooner
    _commanded_at: int  # when the unit was last placed, stopped or given an order
    _order: _Order | None
    _rest: _Rest | None

    def __init__(self, *, delay: int = 0, tolerance: int = 0, diagonal: int = 0) -> None:
        """It has no walk until it is placed, decoded or added to. The options are the server's.

        A change takes effect `delay` after it is made, so that clients hear of it in time. A
        client's own path may come `tolerance` after it began. `diagonal` is as in Walk.
        """
        self._delay = checked_time(delay)
        self._tolerance = checked_time(tolerance)
        self._diagonal = checked_diagonal(diagonal)
        self._tickets = itertools.count(1)
        self._reset(Schedule())

    @property
    def arrival_time(self) -> int | None:
        """When the unit comes to the end of its last walk. None if it never does."""
        last = self._schedule.last
        return last.arrival_time if last else None

    def at(self, time: int) -> Position:
        """The exact position. Spent walks are forgotten, so ask for none before the last `now`."""
        walk = self._walk_at(time)
        position = walk.at(time)
        return position if walk is self._schedule.last else position._replace(arrived=False)

    def drawn(self, time: int) -> tuple[int, int]:
        """Where to draw the unit. This eases into a walk that was added late, and is then exact."""
        time = checked_time(time)
        exact, easing = self.at(time), self._easing_at(time)
        self._last_drawn = time, easing
        return easing.drawn(time, exact)

    def join_cell(self, time: int) -> Cell:
        return self._walk_at(time).join_cell(time)

    def place(self, now: int, cell: tuple[int, int], speed: int) -> None:
        """Stands the unit on a cell at once: a spawn or a teleport. `speed` is on plain ground."""
        now = checked_time(now)
        standing = Draft(Walk(GridPath(cell), diagonal=self._diagonal), PLAIN_PACE)
        gait = self._gait_at_speed(speed)
        self._drop_spent(now)
        self._replace(now, [standing], gait)
        self._order = self._rest = None
        self._commanded_at = now

    def set_speed(self, now: int, speed: int) -> None:
        """The unit keeps its path and its paces. 0 pauses it until the next change of speed."""
        self._retime(checked_time(now), self._gait_at_speed(speed))

    def stun(self, now: int, duration: int) -> None:
        """Holds the unit, and then lets it go on. Only a duration of 0 ends a stun early."""
        now, gait = checked_time(now), self._schedule.gait
        duration = checked("the duration", duration, 0, 2**64 - 1, error=InvalidError)
        until = max(self._change_time(now) + duration, gait.stunned_until if duration else 0)
        self._retime(now, gait._replace(stunned_until=until))

    def stop(self, now: int) -> None:
        """The unit comes to rest on its join cell, and its order is forgotten."""
        now = checked_time(now)
        self._drop_spent(now)
        time = self._change_time(now)
        walk, pace = self._schedule.at(time)
        self._replace(time, [Draft(walk.stop(time), pace)])
        self._order = None
        self._commanded_at = now

    def order(self, now: int) -> tuple[int, Cell]:
        """Begins an order, in place of any other. Gives its ticket, and the start to ask for."""
        now = checked_time(now)
        time = self._change_time(now)
        start = self.join_cell(time)
        self._order = _Order(next(self._tickets), time)
        self._commanded_at = now
        return self._order.ticket, start

    def claim(self, now: int, began: int, start: tuple[int, int]) -> int:
        """Begins an order with a client's own path, and gives its ticket. Check it, then follow it.

        InvalidError unless `began` is within the tolerance and not before the last order, stop or
        placing, and `start` was the unit's join cell then.
        """
        now, began = checked_time(now), checked_time(began)
        if abs(now - began) > self._tolerance:
            raise InvalidError(f"the path began at {began}, which is past the tolerance of "
                               f"{self._tolerance} from {now}")
        if began < self._commanded_at:
            raise InvalidError(f"the path began at {began}, before the order, stop or placing at "
                               f"{self._commanded_at}")
        join = self.join_cell(began)
        if tuple(start) != join:
            raise InvalidError(
                f"the path starts at {tuple(start)}, and the unit was joining {tuple(join)}")
        # A time further ahead would put off every later change, such as a stun.
        self._order = _Order(next(self._tickets), min(began, self._change_time(now)), is_claim=True)
        return self._order.ticket

    def follow(self, now: int, ticket: int, path: GridPath, paces: Iterable[int] = ()) -> Uptake:
        """Ends an order, by joining its path on. `paces` are a route's or a verdict's."""
        now = checked_time(now)
        self._schedule.at(now)  # having no walk is an error even if the answer is stale
        paced, order = PacedPath.of(path, paces), self._order
        if not order or order.ticket != ticket:
            return Uptake.STALE
        if order.is_outdated or self._rest:
            uptake = Uptake.ASK_AGAIN
        else:
            time = max(order.time, self._changed_at, 0 if order.is_claim else now)
            uptake = self._join(now, time, paced)
        self._order = None
        return uptake

    def rest(self, time: int) -> tuple[int, GridPath]:
        """Gives a ticket, and the steps still to finish when the world changes at `time`.

        That is no later than now + delay. Check them, with `leave_blocked_start`.
        """
        time = checked_time(time)
        if self._rest:  # it has had no verdict, so this one must cover its time too
            time = min(time, self._rest.time)
        time = max(time, self._changed_at)
        way = rest_of(self._schedule.way_from(time))
        self._rest = _Rest(next(self._tickets), time, way)
        if self._order:
            self._order.is_outdated = True
        return self._rest.ticket, way.path

    def cut(self, ticket: int, legal_steps: int, is_corner: bool = False) -> Uptake:
        """Takes the verdict on a rest, legal or not. The walk then ends where the legal part does.

        A unit that is on the barred step turns back, unless it has passed the corner that bars it.
        """
        steps = checked("legal_steps", legal_steps, 0, UINT32_MAX, error=InvalidError)
        rest = self._rest
        if not rest or rest.ticket != ticket:
            return Uptake.STALE
        if rest.is_outdated:
            return Uptake.ASK_AGAIN
        current = self._schedule.way_from(rest.time)[0]
        if is_corner and not steps and is_past_corner(current.walk):
            steps = 1
        if steps < rest.way.path.steps:
            self._replace(rest.time, legal_part(rest.way, steps, current))
        self._rest = None
        return Uptake.TAKEN

    def take_news(self) -> list[Walk]:
        """The walks to send. Each comes once."""
        return self._schedule.take_news()

    def add(self, now: int, walk: Walk) -> None:
        """Takes in a walk that was made elsewhere. They may come in any order, and twice."""
        now = checked_time(now)
        if self._schedule.is_empty:
            return self._insert(walk)
        old = self._walk_at(now)
        self._easing, self._added_at = self._easing_at(now), now
        self._drop_spent(now)
        self._insert(walk)
        self._easing = self._easing.after_handover(now, old, self._walk_at(now))

    def walks(self, now: int) -> list[Walk]:
        """The walk that it uses at `now`, and those after it. Empty if it has none."""
        return self._schedule.walks(checked_time(now))

    def encode(self, now: int) -> bytes:
        """Those walks as a Timeline message: all that a client needs from `now` on."""
        return b"".join(message_field(1, walk.encode()) for walk in self.walks(now))

    def decode(self, data: bytes) -> None:
        """Replaces all its walks with those of a Timeline message. Nothing is eased."""
        schedule, count = Schedule(), 0
        for field in read_fields(data):
            if field.number == 1:
                count += 1
                check_walk_count(count)
                schedule.insert(Walk.decode(field.message("walks")))
        check_walk_count(count)
        self._reset(schedule)

    def _reset(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._easing = Easing()
        self._changed_at = self._commanded_at = 0
        self._added_at = self._last_drawn = self._order = self._rest = None

    def _walk_at(self, time: int) -> Walk:
        return self._schedule.at(checked_time(time)).walk

    def _gait_at_speed(self, speed: int) -> Gait:
        speed = checked("speed", speed, 0, UINT32_MAX, error=InvalidError)
        return self._schedule.gait._replace(speed=speed)

    def _change_time(self, now: int) -> int:
        # A verdict that is awaited must still be able to cut the walk at the time that it is about.
        latest = self._rest.time if self._rest and self._rest.time >= now else MAX_EXACT
        return max(min(now + self._delay, latest), self._changed_at)

    def _easing_at(self, time: int) -> Easing:
        if self._added_at is None:
            return self._easing
        since, easing = self._added_at, self._easing
        # From the last frame on, so that each handover is worked out once.
        if self._last_drawn and since <= self._last_drawn[0] <= time:
            since, easing = self._last_drawn
        walks = self._schedule.walks(since, time)
        for old, new in zip(walks, walks[1:]):
            easing = easing.after_handover(new.start_time, old, new)
        return easing

    def _drop_spent(self, now: int) -> None:
        needed = [now - self._tolerance]
        if self._order and self._order.is_claim:
            needed.append(self._order.time)
        if self._rest:
            needed.append(max(self._rest.time, self._changed_at))
        self._schedule.drop_before(min(needed))
        self._last_drawn = None

    def _replace(self, time: int, drafts: list[Draft], gait: Gait | None = None) -> None:
        self._schedule.replace(time, drafts, gait or self._schedule.gait)
        self._changed_at, self._last_drawn = time, None
        if self._rest:
            self._rest.is_outdated = True

    def _insert(self, walk: Walk) -> None:
        if not isinstance(walk, Walk):
            raise InvalidError("a timeline takes an octway.Walk: decode its bytes first")
        if self._schedule.insert(walk) and self._rest:
            self._rest.is_outdated = True

    def _retime(self, now: int, gait: Gait) -> None:
        self._drop_spent(now)
        time = self._change_time(now)
        self._replace(time, self._schedule.way_from(time), gait)

    def _join(self, now: int, time: int, paced: PacedPath) -> Uptake:
        self._drop_spent(now)
        walk, pace = self._schedule.at(time)
        behind = paced.steps_to(walk.join_cell(time))
        if behind is None:
            # If the unit walked on, the next answer could miss it too. Once it stands, none can.
            self.stop(now)
            return Uptake.ASK_AGAIN
        onward = paced.drafts(behind, paced.path.steps, walk.diagonal)
        if onward and onward[0].pace == pace:
            joined = walk.splice(time, onward.pop(0).walk.path)
        else:
            joined = walk.stop(time)  # the step that the unit is on keeps its own pace
        self._replace(time, [Draft(joined, pace), *onward])
        return Uptake.TAKEN
