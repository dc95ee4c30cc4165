"""Reads octway's paths and walks, with no dependency. The service client is octway.client."""
from ._errors import InvalidError, MalformedError, OctwayError, TooLargeError
from ._geometry import Geometry
from ._path import Cell, GridPath
from ._segments import UNITS_PER_CELL
from ._walk import Position, Walk, in_force

__all__ = [
    "Cell", "Geometry", "GridPath", "InvalidError", "MalformedError", "OctwayError", "Position",
    "TooLargeError", "UNITS_PER_CELL", "Walk", "in_force",
]
