"""As much of protobuf's wire format as paths and walks need."""
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ._errors import MalformedError, checked

INT32_MIN, INT32_MAX, UINT32_MAX = -2**31, 2**31 - 1, 2**32 - 1

_VARINT, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def has_more(self) -> bool:
        return self._at < len(self._data)

    def varint(self) -> int:
        value = 0
        for shift in range(0, 64, 7):
            if not self.has_more():
                raise MalformedError("the bytes are cut short in a number")
            byte = self._data[self._at]
            self._at += 1
            value |= (byte & 0x7f) << shift
            if byte < 0x80 and value < 2**64:
                return value
        raise MalformedError("a varint is past 64 bits")

    def take(self, size: int) -> bytes:
        if size > len(self._data) - self._at:
            raise MalformedError(f"the bytes are cut short in a field of size {size}")
        self._at += size
        return self._data[self._at - size:self._at]


class Field(NamedTuple):
    """One field as it came. Its readers take the name that an error should give it."""

    number: int
    wire_type: int
    value: int = 0
    data: bytes = b""

    def message(self, name: str) -> bytes:
        self._expect(name, _SIZED)
        return self.data

    def uint64(self, name: str) -> int:
        self._expect(name, _VARINT)
        return self.value

    def uint32(self, name: str) -> int:
        return checked(name, self.uint64(name), 0, UINT32_MAX)

    def repeated(self, name: str) -> Iterator[int]:
        """The numbers of a repeated field, packed or not."""
        if self.wire_type == _VARINT:
            yield self.value
            return
        reader = _Reader(self.message(name))
        while reader.has_more():
            yield reader.varint()

    def _expect(self, name: str, wire_type: int) -> None:
        if self.wire_type != wire_type:
            raise MalformedError(f"{name} has wire type {self.wire_type}, not {wire_type}")


def read_fields(data: bytes) -> Iterator[Field]:
    reader = _Reader(data)
    while reader.has_more():
        number, wire_type = divmod(reader.varint(), 8)
        checked("a field's number", number, 1, UINT32_MAX >> 3)
        if wire_type == _VARINT:
            yield Field(number, wire_type, value=reader.varint())
        elif wire_type == _SIZED:
            yield Field(number, wire_type, data=reader.take(reader.varint()))
        elif wire_type in _FIXED_SIZES:
            yield Field(number, wire_type, data=reader.take(_FIXED_SIZES[wire_type]))
        else:
            raise MalformedError(f"field {number} is a group or not protobuf: type {wire_type}")


def zigzag(value: int) -> int:
    return value << 1 if value >= 0 else ~(value << 1)


def unzigzag(value: int) -> int:
    return ~(value >> 1) if value & 1 else value >> 1


def _varints(values: Iterable[int]) -> bytes:
    data = bytearray()
    for value in values:
        while value >= 0x80:
            data.append(value & 0x7f | 0x80)
            value >>= 7
        data.append(value)
    return bytes(data)


def number_field(number: int, value: int) -> bytes:
    return _varints((number << 3 | _VARINT, value)) if value else b""


def message_field(number: int, data: bytes) -> bytes:
    return _varints((number << 3 | _SIZED, len(data))) + data


def packed_field(number: int, values: Iterable[int]) -> bytes:
    data = _varints(values)
    return message_field(number, data) if data else b""
