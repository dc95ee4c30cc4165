"""Where a map's cells lie in the game's world."""
from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._segments import UNITS_PER_CELL

if TYPE_CHECKING:
    from .v1.service_pb2 import MapInfo


@dataclass(frozen=True)
class Geometry:
    tile_width: float
    tile_height: float
    origin_x: float = 0
    origin_y: float = 0
    isometric: bool = False

    @classmethod
    def of(cls, info: MapInfo) -> Geometry:
        return cls(info.tile_width, info.tile_height, info.origin_x, info.origin_y, info.isometric)

    def to_world(self, x: int, y: int) -> tuple[float, float]:
        """The world coordinates of a position, which is in millionths of a cell."""
        column, row = x / UNITS_PER_CELL, y / UNITS_PER_CELL
        if self.isometric:
            across, down = (column - row) / 2, (column + row + 1) / 2
        else:
            across, down = column + 0.5, row + 0.5
        return self.origin_x + across * self.tile_width, self.origin_y + down * self.tile_height
