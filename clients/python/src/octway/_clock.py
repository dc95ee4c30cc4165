"""A client's estimate of the game's clock. docs/walks.md has the rules."""
from collections import deque
from typing import NamedTuple

from ._errors import InvalidError
from ._walk import MAX_EXACT, checked_time

_SAMPLES = 8
_SLEW = 16  # the estimate gains or loses one tick in this many


class _Sample(NamedTuple):
    round_trip: int
    offset: int


class ClockEstimate:
    """Tells the client's own time until the first sample, and from then on never runs backward.

    The client's clock must count in the game's units.
    """

    def __init__(self) -> None:
        self._samples: deque[_Sample] = deque(maxlen=_SAMPLES)  # the latest comes first
        # From `_since` on, the offset moves toward the target.
        self._since = self._offset = self._target = 0

    def add(self, sent: int, received: int, game_time: int) -> None:
        """Takes a round trip as it ends. `game_time` is when the server answered."""
        sent, received, game_time = map(checked_time, (sent, received, game_time))
        if received < max(sent, self._since):
            raise InvalidError("a sample was received before it was sent, or before the last one")
        round_trip = received - sent
        offset = game_time + round_trip // 2 - received
        self._offset, self._since = self._offset_at(received), received
        # Far behind, as after the machine has slept, slewing would take minutes.
        if not self._samples or offset - self._offset > 2 * round_trip + 2:
            self._samples.clear()
            self._offset = offset
        self._samples.appendleft(_Sample(round_trip, offset))
        self._target = min(self._samples, key=lambda sample: sample.round_trip).offset

    def time(self, local_time: int) -> int:
        """The game's time, at a time of the client's that is no earlier than the last sample."""
        local_time = checked_time(local_time)
        return min(max(local_time + self._offset_at(local_time), 0), MAX_EXACT)

    def _offset_at(self, local_time: int) -> int:
        most = max(local_time // _SLEW - self._since // _SLEW, 0)
        return min(max(self._target, self._offset - most), self._offset + most)
