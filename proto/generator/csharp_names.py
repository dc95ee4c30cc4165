"""The C# names of the protocol's parts, and where the released interface departs from the rules.

A new field or message needs no entry in these tables.
"""

# These check their fields, so they are read whole, by a static Read.
IMMUTABLE = {"GridPath", "Walk"}

# Types of the Octway assembly. The messages among them have codecs of their own.
HAND_WRITTEN = IMMUTABLE | {"Cell", "Grid", "Timeline"}

# The protocol's names for these are taken, or likely to be, in namespaces that a game also uses:
# System.Threading, UnityEngine, UnityEditor and their like.
RENAMED = {
    "Barrier": "CellBarrier", "Grid": "GridShape", "Link": "MapLink", "MatchInfo": "RecordedMatch",
    "Member": "PlanMember", "Property": "AreaProperty", "Stage": "TravelStage",
}

# No public method of the client takes or gives these.
INTERNAL = {"Auth", "AuthReply", "ErrorReply", "RecordReply", "Response"}

ENUM_VALUES = {"Algorithm.ASTAR": "AStar"}

# A field of this type has the type of its hand-written base class, whose static Read decodes it.
BASES = {"WalkEvent": "UnitEvent"}

# Fields that a hand-written class declares, and the expression for each.
DECLARED_BY_HAND = {
    "MapInfo.tile_width": "Geometry.TileWidth",
    "MapInfo.tile_height": "Geometry.TileHeight",
    "MapInfo.origin_x": "Geometry.OriginX",
    "MapInfo.origin_y": "Geometry.OriginY",
    "MapInfo.isometric": "Geometry.Isometric",
    "MapInfo.grid": "Geometry.Grid",
    "WalkEvent.unit": "Unit",
}

# Only a hand-written constructor sets these.
READ_ONLY = {
    "PutMap.edited", "PutMap.data", "WalkEvent.walk", "WalkEvent.map", "WalkEvent.map_hash",
}

# A field that holds a message is null until set, because its absence can mean something.
# These fields, and those of these types, start with an empty message instead.
STARTS_EMPTY = {
    "Agent", "World", "Course.timeline", "GetMapReply.info", "GetMapReply.data", "Reach.start",
    "Sight.eye", "Verdict.last", "View.eye",
}

# Lists of x, y on the wire, and of Cells in C#.
CELL_PAIRS = {"World.occupied", "ReachReply.cells"}


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def camel_case(name: str) -> str:
    pascal = pascal_case(name)
    return pascal[0].lower() + pascal[1:]


def type_name(name: str) -> str:
    return RENAMED.get(name, name)


def is_time(name: str) -> bool:
    """A uint64 of such a name is on the game's clock, so it is a checked long, as in a Walk."""
    return name in ("now", "time", "until") or name.endswith("_time")
