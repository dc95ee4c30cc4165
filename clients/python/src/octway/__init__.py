"""Paths, walks and timelines, with no dependency. The service client is octway.client."""
from ._clock import ClockEstimate
from ._errors import InvalidError, MalformedError, OctwayError, TooLargeError
from ._geometry import Geometry
from ._path import Cell, GridPath
from ._segments import UNITS_PER_CELL
from ._timeline import Timeline, Uptake
from ._walk import Position, Walk, in_force

__all__ = [
    "Cell", "ClockEstimate", "Geometry", "GridPath", "InvalidError", "MalformedError",
    "OctwayError", "Position", "Timeline", "TooLargeError", "UNITS_PER_CELL", "Uptake", "Walk",
    "in_force",
]
