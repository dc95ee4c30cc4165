"""The Lua client's messages: tables of fields, which octway.protobuf interprets."""

import re
import textwrap
from pathlib import Path

from . import NOTICE
from .protocol import Protocol
from .schema import SCALARS, Enum, Field, Message

FOLDER = Path("clients/lua/src/octway")
WIDTH = 100
INDENT = " " * 4

# Refused if it comes twice, where protobuf would merge the two.
ONCE = {"Walk.path"}
# In a reply these stay bytes until octway.client.replies checks them, so that a bad one fails its
# request and not the connection.
CHECKED = {"GridPath", "Walk", "Timeline"}


def generate(protocol: Protocol) -> dict[Path, str]:
    """path.proto has a module of its own, so that the decoder loads nothing of the service."""
    return {
        FOLDER / "messages.lua": Module(protocol, is_decoder=True).text(),
        FOLDER / "client/messages.lua": Module(protocol, is_decoder=False).text(),
    }


def comment(text: str, indent: str = "") -> list[str]:
    """Wraps prose again to fit luacheck's limit. An indented line is kept as it is."""
    prefix = f"{indent}-- "
    lines = []
    for block in re.sub(r"(?m)^(\S.*(?:\n\S.*)+)", unwrap, text).splitlines():
        lines += textwrap.wrap(block, WIDTH - len(prefix), break_on_hyphens=False) or [""]
    return [(prefix + line).rstrip() for line in lines]


def unwrap(paragraph: re.Match[str]) -> str:
    return paragraph[0].replace("\n", " ")


class Module:
    def __init__(self, protocol: Protocol, is_decoder: bool) -> None:
        self.protocol = protocol
        self.is_decoder = is_decoder

    def text(self) -> str:
        enums = [each for each in self.protocol.enums.values() if self.holds(each)]
        messages = [each for each in self.protocol.in_dependency_order if self.holds(each)]
        head = [f"-- {NOTICE}"]
        if not self.is_decoder:
            head.append('local path = require "octway.messages"')
        head.append('local protobuf = require "octway.protobuf"')
        if enums:
            head.append('local scalars = require "octway.scalars"')
        blocks = [head, ["local messages = {}"], *map(self.enum, enums),
                  *map(self.message, messages), ["return messages"]]
        return "\n\n".join("\n".join(block) for block in blocks) + "\n"

    def holds(self, definition: Enum | Message) -> bool:
        return (definition.file == "path") == self.is_decoder

    def enum(self, enum: Enum) -> list[str]:
        lines = comment(enum.comment) + [f'messages.{enum.name} = scalars.enum("{enum.name}", {{']
        for value in enum.values:
            lines += comment(value.comment, INDENT) + [f'{INDENT}"{value.name}",']
        return lines + ["})"]

    def message(self, message: Message) -> list[str]:
        opening = f'messages.{message.name} = protobuf.message("{message.name}", {{'
        if not message.fields:
            return comment(message.comment) + [opening + "})"]
        lines = comment(message.comment) + [opening]
        for field in message.fields:
            lines += comment(field.comment, INDENT) + [f"{INDENT}{{ {self.row(field)} }},"]
        return lines + ["})"]

    def row(self, field: Field) -> str:
        row = f'{field.number}, "{field.name}", {self.type(field)}'
        if field.repeated:
            return f'{row}, "repeated"'
        if field.oneof:
            return f'{row}, "oneof", "{field.oneof}"'
        if field.full_name in ONCE:
            return f'{row}, "once"'
        return row

    def type(self, field: Field) -> str:
        if field.type in SCALARS:
            return f'"{field.type}"'
        definition = self.protocol.messages.get(field.type) or self.protocol.enums[field.type]
        name = f"messages.{field.type}" if self.holds(definition) else f"path.{field.type}"
        is_received = field.owner in self.protocol.received
        # A walk is checked together with its path.
        if field.type in CHECKED and is_received and field.owner != "Walk":
            return f"protobuf.undecoded({name})"
        return name
