"""Replies, with paths and cells as the decoder's types. service.proto explains the fields."""
from __future__ import annotations

from dataclasses import dataclass

from .._path import Cell, GridPath
from ..v1 import path_pb2
from ..v1 import service_pb2 as pb


@dataclass(frozen=True)
class Route:
    outcome: pb.Outcome
    path: GridPath | None
    cost: float
    goal_index: int
    truncated: bool
    algorithm: pb.Algorithm
    paces: tuple[int, ...] = ()

    @property
    def found(self) -> bool:
        return self.outcome == pb.OUTCOME_FOUND


@dataclass(frozen=True)
class FindResult:
    routes: list[Route]
    map_hash: str


@dataclass(frozen=True)
class CheckResult:
    verdicts: list[pb.Verdict]
    map_hash: str


@dataclass(frozen=True)
class ReachResult:
    outcome: pb.Outcome
    cells: list[Cell]
    costs: list[float]
    map_hash: str
    directions: bytes = b""


@dataclass(frozen=True)
class SightResult:
    visible: list[bool]
    map_hash: str


@dataclass(frozen=True)
class MapResult:
    info: pb.MapInfo
    data: pb.MapData
    areas: list[pb.Area]
    map_hash: str


def read_find(response: pb.Response) -> FindResult:
    return FindResult([
        Route(route.outcome, _read_path(route.path) if route.HasField("path") else None,
              route.cost, route.goal_index, route.truncated, route.algorithm, tuple(route.paces))
        for route in response.find.routes], response.map_hash)


def read_check(response: pb.Response) -> CheckResult:
    return CheckResult(list(response.check.verdicts), response.map_hash)


def read_reach(response: pb.Response) -> ReachResult:
    reply = response.reach
    cells = list(map(Cell, reply.cells[::2], reply.cells[1::2]))
    return ReachResult(reply.outcome, cells, list(reply.costs), response.map_hash, reply.directions)


def read_sight(response: pb.Response) -> SightResult:
    return SightResult(list(response.sight.visible), response.map_hash)


def read_map(response: pb.Response) -> MapResult:
    reply = response.get_map
    return MapResult(reply.info, reply.data, list(reply.areas), response.map_hash)


def _read_path(path: path_pb2.GridPath) -> GridPath:
    return GridPath((path.start.x, path.start.y), (path.goal.x, path.goal.y), path.steps,
                    path.moves, path.legs)
