"""What the decoder refuses, and the range check that most refusals come from."""
import operator


class OctwayError(Exception):
    """The base of every error that this library defines."""


class MalformedError(OctwayError, ValueError):
    """Bytes or fields that are not a path or a walk."""


class TooLargeError(OctwayError, ValueError):
    """A path or a walk past one of the decoder's limits."""


class InvalidError(OctwayError, ValueError):
    """An argument that the call cannot take."""


def checked(name: str, value: int, least: int, most: int, *,
            error: type[OctwayError] = MalformedError, is_limit: bool = False) -> int:
    """Gives `value` as a plain int. If `most` is a limit, passing it is a TooLargeError."""
    try:
        number = operator.index(value)
    except TypeError:
        raise error(f"{name} must be an integer, not {value!r}") from None
    if is_limit and number > most:
        raise TooLargeError(f"{name} is {number}, past the limit of {most}")
    if not least <= number <= most:
        raise error(f"{name} is {number}, outside {least} to {most}")
    return number
