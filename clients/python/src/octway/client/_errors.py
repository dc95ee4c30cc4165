"""How a request fails."""
from .._errors import OctwayError
from ..v1 import service_pb2 as pb


class ServiceError(OctwayError):
    """The request did not run. `code` is one of the protocol's ERROR_CODE_ values."""

    def __init__(self, code: pb.ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return describe(self.code, self.message)


class ClosedError(OctwayError):
    """The client or the outbox was closed before the call could end."""

    def __str__(self) -> str:
        return "the client is closed"


class OutboxFullError(OctwayError):
    """The outbox had no room, and dropped the events that were being added."""


def describe(code: pb.ErrorCode, message: str) -> str:
    known = pb.DESCRIPTOR.enum_types_by_name["ErrorCode"].values_by_number.get(code)
    name = known.name.removeprefix("ERROR_CODE_") if known else f"error {code}"
    return f"{name}: {message}"
