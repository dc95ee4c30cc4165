"""One field in C#: its property, and the calls to WireWriter and WireReader that carry it."""

from dataclasses import dataclass

from . import csharp_names as names
from .csharp_text import summary
from .protocol import Protocol
from .schema import Field


@dataclass(frozen=True)
class Codec:
    type: str
    # An expression of the WireReader `{field}`, and of the value so far, `{old}`.
    read: str
    # WireWriter's methods: for a value that is left out if zero, left out if null, and a list.
    write: str
    write_optional: str
    write_list: str
    is_struct: bool = True
    # The wire type of each item of a list that may come packed.
    packed: str | None = "Varint"


def delimited(csharp_type: str, read: str, *writes: str, is_struct: bool = False) -> Codec:
    write, write_optional, write_list = writes or ("Message", "Message", "Messages")
    return Codec(csharp_type, read, write, write_optional, write_list, is_struct, packed=None)


SCALARS = {
    "bool": Codec("bool", "{field}.Bool()", "Bool", "OptionalBool", "PackedBools"),
    "sint32": Codec("int", "{field}.SInt32()", "SInt", "OptionalSInt", "PackedSInts"),
    "uint32": Codec("uint", "{field}.UInt32()", "UInt", "OptionalUInt", "PackedUInts"),
    "uint64": Codec("ulong", "{field}.UInt64()", "UInt", "OptionalUInt", "PackedULongs"),
    "double": Codec("double", "{field}.Double()", "Double", "OptionalDouble", "PackedDoubles",
                    packed="Fixed64"),
    "string": delimited("string", "{field}.String()", "String", "OptionalString", "Strings"),
    "bytes": delimited("byte[]", "{field}.Bytes()", "Bytes", "OptionalBytes", "ByteArrays"),
}
TIME = Codec("long", "{field}.Int64()", "Time", "OptionalTime", write_list="")
CELL = delimited("Cell", "{old}.Merge({field}.Nested())", is_struct=True)


def class_name(protocol: Protocol, message: str) -> str:
    is_request = any(each.request.type == message for each in protocol.operations)
    return message.removesuffix("Request") + "Request" if is_request else names.type_name(message)


def codec_of(protocol: Protocol, field: Field) -> Codec:
    if field.type == "uint64" and not field.repeated and names.is_time(field.name):
        return TIME
    if field.type == "Cell" or field.full_name in names.CELL_PAIRS:
        return CELL
    if field.type in SCALARS:
        return SCALARS[field.type]
    if field.type in protocol.enums:
        name = names.type_name(field.type)
        return Codec(name, f"({name}){{field}}.UInt32()", "UInt", "OptionalUInt", "PackedUInts")
    if field.type in names.IMMUTABLE or field.type in names.BASES:
        name = names.BASES.get(field.type, field.type)
        once = f"NestedOnce({names.pascal_case(field.name)})"
        return delimited(name, f"{name}.Read({{field}}.{'Nested()' if field.repeated else once})")
    return delimited(class_name(protocol, field.type), "{field}.Message({old})")


class Property:
    def __init__(self, protocol: Protocol, field: Field) -> None:
        self.protocol = protocol
        self.field = field
        self.codec = codec_of(protocol, field)
        self.name = names.DECLARED_BY_HAND.get(field.full_name, names.pascal_case(field.name))
        self.is_cell_pairs = field.full_name in names.CELL_PAIRS
        self.is_received = field.owner in protocol.received
        starts_empty = {field.type, field.full_name} & names.STARTS_EMPTY
        self.is_optional = bool(field.oneof or field.type in protocol.messages and not starts_empty)
        self.type = self.codec.type + ("?" if self.is_optional and self.codec.is_struct else "")
        # Setting a member of a oneof clears the others, so they share their storage.
        members = [each for each in protocol.messages[field.owner].fields
                   if field.oneof and each.oneof == field.oneof]
        self.oneof = f"_{names.camel_case(field.oneof)}" if field.oneof and members[1:] else None
        self.unpaired_x = f"_{names.camel_case(field.name)}X"

    def storage(self) -> list[str]:
        if self.oneof:
            return [f"private readonly Oneof {self.oneof} = new Oneof();"]
        if self.is_cell_pairs and self.is_received:
            return [f"private int? {self.unpaired_x};"]
        return []

    def declaration(self) -> list[str]:
        if self.field.full_name in names.DECLARED_BY_HAND:
            return []
        return summary(self.field.comment) + [f"public {self._signature()}"]

    def _signature(self) -> str:
        field = self.field
        if field.repeated:
            list_type = f"List<{self.codec.type}>"
            return f"{list_type} {self.name} {{ get; }} = new {list_type}();"
        is_settable = field.owner in self.protocol.sent and field.full_name not in names.READ_ONLY
        setter = "set" if is_settable else "private set"
        if self.oneof:
            return (f"{self.type} {self.name} {{ get => ({self.type}){self.oneof}[{field.number}]; "
                    f"{setter} => {self.oneof}[{field.number}] = value; }}")
        return f"{self.type} {self.name} {{ get; {setter}; }}{self._initializer()}"

    def _initializer(self) -> str:
        if self.is_optional or self.codec.is_struct:
            return ""
        if self.field.type in self.protocol.messages:
            return f" = new {self.type}();"
        return ' = "";' if self.field.type == "string" and self.is_received else ""

    def write(self) -> str:
        is_enum = self.field.type in self.protocol.enums
        if self.is_cell_pairs:
            method, value = "CellPairs", self.name
        elif self.field.repeated:
            method = self.codec.write_list
            value = f"{self.name}.ConvertAll(item => (uint)item)" if is_enum else self.name
        elif self.is_optional:
            method, value = self.codec.write_optional, ("(uint?)" if is_enum else "") + self.name
        else:
            method, value = self.codec.write, ("(uint)" if is_enum else "") + self.name
        return f"writer.{method}({self.field.number}, {value});"

    def read(self) -> str:
        codec = self.codec
        if self.is_cell_pairs:
            return f"field.CellPairs({self.name}, ref {self.unpaired_x});"
        if not self.field.repeated:
            return f"{self.name} = {codec.read.format(field='field', old=self._value_so_far())};"
        if codec.packed:
            item = codec.read.format(field="item")
            return f"field.Repeated({self.name}, item => {item}, WireType.{codec.packed});"
        return f"{self.name}.Add({codec.read.format(field='field', old=f'new {codec.type}()')});"

    def _value_so_far(self) -> str:
        """Protobuf lets a message come in parts, each laid over the last."""
        if self.codec.is_struct:
            return f"{self.name}.GetValueOrDefault()" if self.is_optional else self.name
        return f"{self.name} ?? new {self.type}()"
