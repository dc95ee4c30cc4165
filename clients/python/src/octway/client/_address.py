"""A server's address, and how long it rests after failing."""
import math
import random
import re

from .._errors import InvalidError

_FIRST_REST, _LONGEST_REST = 0.01, 1.0


class Address:
    def __init__(self, text: str) -> None:
        match = re.fullmatch(r"(?:\[(.+)\]|([^:]+)):([0-9]{1,5})", text)
        if not match or not 0 < int(match[3]) < 2**16:
            raise InvalidError(f"the address {text!r} is not HOST:PORT")
        self.text = text
        self.host = match[1] or match[2]
        self.port = int(match[3])
        self.rests_until = -math.inf
        self._next_rest = _FIRST_REST
        # Not the shared generator, which a game may have seeded for its own use.
        self._random = random.SystemRandom()

    def rest(self, now: float) -> None:
        if now >= self.rests_until:
            self.rests_until = now + self._next_rest * self._random.uniform(0.5, 1)
            self._next_rest = min(2 * self._next_rest, _LONGEST_REST)

    def forgive(self) -> None:
        self._next_rest = _FIRST_REST
