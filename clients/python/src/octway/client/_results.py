"""Replies, with paths and cells as the decoder's types. service.proto explains the fields."""
from __future__ import annotations

from collections.abc import Iterator, Sized
from dataclasses import dataclass, field

from .._errors import MalformedError
from .._path import Cell, GridPath
from .._walk import Walk
from ..v1 import service_pb2 as pb
from ._messages import read_path, read_walk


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
class ViewResult:
    """The cells that are seen: `(x, y) in view` asks for one, and iterating gives them all."""

    x: int
    y: int
    width: int
    height: int
    seen: bytes
    map_hash: str

    def __contains__(self, cell: tuple[int, int]) -> bool:
        x, y = cell
        column, row = x - self.x, y - self.y
        return (0 <= column < self.width and 0 <= row < self.height
                and self._is_seen(row * self.width + column))

    def __iter__(self) -> Iterator[Cell]:
        for bit in filter(self._is_seen, range(self.width * self.height)):
            yield Cell(self.x + bit % self.width, self.y + bit // self.width)

    def _is_seen(self, bit: int) -> bool:
        return bool(self.seen[bit // 8] >> bit % 8 & 1)


@dataclass(frozen=True)
class PickResult:
    outcome: pb.Outcome
    cells: list[Cell]
    routes: list[Route]
    map_hash: str


@dataclass(frozen=True)
class TravelStage:
    map: str
    map_hash: str
    route: Route
    link: pb.Link | None


@dataclass(frozen=True)
class TravelResult:
    outcome: pb.Outcome
    stages: list[TravelStage]
    cost: float

    @property
    def found(self) -> bool:
        return self.outcome == pb.OUTCOME_FOUND


@dataclass(frozen=True)
class PlanCourse:
    """Add each of `walks` to the member's timeline. There are none if it was KEPT."""

    ending: pb.Ending
    walks: list[Walk]


@dataclass(frozen=True)
class PlanResult:
    courses: list[PlanCourse]
    map_hash: str


@dataclass(frozen=True)
class MapResult:
    info: pb.MapInfo
    data: pb.MapData
    areas: list[pb.Area]
    map_hash: str
    links: list[pb.Link] = field(default_factory=list)


def check_result_count(request: pb.Request, response: pb.Response) -> None:
    """An operation that was not asked for has nothing on either side."""
    _expect("routes", response.find.routes, len(request.find.starts))
    _expect("verdicts", response.check.verdicts, len(request.check.paths))
    _expect("answers", response.sight.visible, len(request.sight.targets))
    _expect("courses", response.plan.courses, len(request.plan.members))
    if request.pick.paths:
        _expect("routes", response.pick.routes, len(response.pick.cells))
    if request.reach.directions:
        _expect("directions", response.reach.directions, len(response.reach.costs))


def read_find(response: pb.Response) -> FindResult:
    return FindResult(list(map(_read_route, response.find.routes)), response.map_hash)


def read_check(response: pb.Response) -> CheckResult:
    return CheckResult(list(response.check.verdicts), response.map_hash)


def read_reach(response: pb.Response) -> ReachResult:
    reply = response.reach
    _expect("coordinates", reply.cells, 2 * len(reply.costs))
    cells = list(map(Cell, reply.cells[::2], reply.cells[1::2]))
    return ReachResult(reply.outcome, cells, list(reply.costs), response.map_hash, reply.directions)


def read_sight(response: pb.Response) -> SightResult:
    return SightResult(list(response.sight.visible), response.map_hash)


def read_view(response: pb.Response) -> ViewResult:
    reply = response.view
    _expect("bytes of seen cells", reply.seen, (reply.width * reply.height + 7) // 8)
    return ViewResult(reply.x, reply.y, reply.width, reply.height, reply.seen, response.map_hash)


def read_pick(response: pb.Response) -> PickResult:
    reply = response.pick
    return PickResult(reply.outcome, [Cell(cell.x, cell.y) for cell in reply.cells],
                      list(map(_read_route, reply.routes)), response.map_hash)


def read_travel(response: pb.Response) -> TravelResult:
    reply = response.travel
    stages = [TravelStage(stage.map, stage.map_hash, _read_route(stage.route),
                          stage.link if stage.HasField("link") else None) for stage in reply.stages]
    return TravelResult(reply.outcome, stages, reply.cost)


def read_plan(response: pb.Response) -> PlanResult:
    return PlanResult([PlanCourse(course.ending, list(map(read_walk, course.timeline.walks)))
                       for course in response.plan.courses], response.map_hash)


def read_map(response: pb.Response) -> MapResult:
    reply = response.get_map
    return MapResult(reply.info, reply.data, list(reply.areas), response.map_hash,
                     list(reply.links))


def _read_route(route: pb.Route) -> Route:
    return Route(route.outcome, read_path(route.path) if route.HasField("path") else None,
                 route.cost, route.goal_index, route.truncated, route.algorithm, tuple(route.paces))


def _expect(name: str, results: Sized, count: int) -> None:
    if len(results) != count:
        raise MalformedError(f"the reply has {len(results)} {name}, where {count} were due")
