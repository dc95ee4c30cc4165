"""Where a map's cells lie in the game's world.

Each sum and product is in the same order as in the other languages, so that all round alike.
"""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._errors import InvalidError, checked
from ._path import Cell, checked_cell
from ._segments import UNITS_PER_CELL

if TYPE_CHECKING:
    from .v1.service_pb2 import MapInfo

_SQUARE, _ODD_ROWS, _EVEN_ROWS, _ODD_COLUMNS, _EVEN_COLUMNS = range(5)
_SLACK = 1e-9  # added before rounding down, since 0.3 / 0.1 is just under 3
_SQUARED_ROW_SPACING = 0.75  # of regular hexagons that are 1 wide


@dataclass(frozen=True)
class Geometry:
    """These fields are MapInfo's. `grid` is a GRID_ value, and a tile size of 0 means 1."""

    tile_width: float
    tile_height: float
    origin_x: float = 0
    origin_y: float = 0
    isometric: bool = False
    grid: int = _SQUARE

    def __post_init__(self) -> None:
        checked("grid", self.grid, _SQUARE, _EVEN_COLUMNS, error=InvalidError)

    @classmethod
    def of(cls, info: MapInfo) -> Geometry:
        return cls(info.tile_width, info.tile_height, info.origin_x, info.origin_y, info.isometric,
                   info.grid)

    def to_world(self, x: int, y: int) -> tuple[float, float]:
        """The world coordinates of a position, which is in millionths of a cell."""
        column, row = x / UNITS_PER_CELL, y / UNITS_PER_CELL
        if self.grid in (_ODD_ROWS, _EVEN_ROWS):
            column += self._shift(row)
        elif self.grid != _SQUARE:
            row += self._shift(column)
        across, down = column + 0.5, row + 0.5
        if self.isometric:
            across, down = (across - down) / 2, (across + down) / 2
        width, height = self._tile
        return self.origin_x + across * width, self.origin_y + down * height

    def to_cell(self, x: float, y: float) -> Cell:
        """The cell that holds a point of the world, whether or not the map extends so far."""
        width, height = self._tile
        across, down = (x - self.origin_x) / width, (y - self.origin_y) / height
        if not math.isfinite(abs(across) + abs(down)):
            raise InvalidError(f"no cell holds the point {x}, {y}")
        if self.grid in (_ODD_ROWS, _EVEN_ROWS):
            column, row = self._nearest_hexagon(across, down)
        elif self.grid != _SQUARE:
            row, column = self._nearest_hexagon(down, across)
        elif self.isometric:
            column, row = _floor(down + across), _floor(down - across)
        else:
            column, row = _floor(across), _floor(down)
        return checked_cell(column, row, InvalidError)

    @property
    def _tile(self) -> tuple[float, float]:
        return self.tile_width or 1, self.tile_height or 1

    def _shift(self, line: float) -> float:
        """Of a row or column of hexagons, in tiles. It changes evenly, so a step is straight."""
        from_even = abs(math.remainder(line, 2))
        return (from_even if self.grid in (_ODD_ROWS, _ODD_COLUMNS) else 1 - from_even) / 2

    def _nearest_hexagon(self, along: float, across: float) -> tuple[int, int]:
        """Its place in its line, and that line: one of the two that the point lies between."""
        def candidate(line: int) -> tuple[float, int, int]:
            shifted = along - self._shift(line)
            place = _floor(shifted)
            off_along, off_across = shifted - (place + 0.5), across - (line + 0.5)
            squared = off_along * off_along + off_across * off_across * _SQUARED_ROW_SPACING
            return squared, line, place

        first = math.floor(across - 0.5)
        _, line, place = min(candidate(first), candidate(first + 1))
        return place, line


def _floor(tiles: float) -> int:
    return math.floor(tiles + _SLACK)
