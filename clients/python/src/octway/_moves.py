"""A path's moves, each count << 3 | direction, and their form as text: E1,NE6."""
import re
from collections.abc import Iterable

from ._errors import MalformedError, TooLargeError

MAX_STEPS = 2**26
DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))

_COMPASS_Y_UP = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")
_COMPASS_Y_DOWN = ("E", "SE", "S", "SW", "W", "NW", "N", "NE")
_WORD = re.compile(r"[^,;\s]+", re.ASCII)
_MOVE = re.compile(r"([NS]?[EW]|[NS])(?:0*([1-9]\d*))?", re.ASCII | re.IGNORECASE)


def join_moves(runs: Iterable[tuple[int, int, int]]) -> list[int]:
    """The moves for runs of dx, dy and count. Neighbours in one direction become one move."""
    moves: list[int] = []
    steps = 0
    for dx, dy, count in runs:
        if (dx, dy) not in DIRECTIONS:
            raise MalformedError(f"step {steps + 1} is not to an adjacent cell")
        steps += count
        if steps > MAX_STEPS:
            raise TooLargeError(f"the path is past the limit of {MAX_STEPS} steps")
        direction = DIRECTIONS.index((dx, dy))
        if moves and moves[-1] & 7 == direction:
            moves[-1] += count << 3
        else:
            moves.append(count << 3 | direction)
    return moves


def format_moves(moves: Iterable[int], y_up: bool) -> str:
    return ",".join(f"{_compass(y_up)[move & 7]}{move >> 3}" for move in moves)


def parse_moves(text: str, y_up: bool) -> list[int]:
    return join_moves(_parse_run(word[0], y_up) for word in _WORD.finditer(text))


def _parse_run(word: str, y_up: bool) -> tuple[int, int, int]:
    move = _MOVE.fullmatch(word)
    if not move:
        raise MalformedError(
            f"{word[:40]!r} is not a compass direction and a count from 1, such as NE3")
    dx, dy = DIRECTIONS[_compass(y_up).index(move[1].upper())]
    # Nine digits are already too many steps, and int() refuses thousands of them.
    return dx, dy, int(move[2][:9]) if move[2] else 1


def _compass(y_up: bool) -> tuple[str, ...]:
    return _COMPASS_Y_UP if y_up else _COMPASS_Y_DOWN
