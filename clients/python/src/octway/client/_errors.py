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
    """The client was closed before the request was answered."""

    def __str__(self) -> str:
        return "the client is closed"


def describe(code: pb.ErrorCode, message: str) -> str:
    known = pb.DESCRIPTOR.enum_types_by_name["ErrorCode"].values_by_number.get(code)
    name = known.name.removeprefix("ERROR_CODE_") if known else f"error {code}"
    return f"{name}: {message}"
