"""The operations, for asyncio."""
from __future__ import annotations

import asyncio
import math
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, TypeVar

from .._errors import InvalidError
from .._path import GridPath
from ..v1 import observe_pb2, path_pb2
from ..v1 import service_pb2 as pb
from . import _results as results
from ._call import Payload
from ._dispatcher import Dispatcher
from ._events import Event, EventPage, read_page, write_event
from ._maps import MapMemory

T = TypeVar("T")
Pending = Coroutine[Any, Any, T]

DEFAULT_TIMEOUT = 5.0
DEFAULT_MAP_BYTES = 64 << 20


class AsyncClient:
    """Pipelines concurrent requests. It connects when first used, and belongs to that event loop.

    A world is a map's name or a World, a cell is (x, y), and timeouts are in seconds.
    The .proto files explain the other arguments. They are copied by the call, not by the await.
    """

    def __init__(self, addresses: str | Iterable[str], *, token: str | None = None,
                 timeout: float = DEFAULT_TIMEOUT, map_bytes: int = DEFAULT_MAP_BYTES) -> None:
        """An address is "HOST:PORT". `map_bytes` bounds the maps kept for putting again."""
        self._timeout = _checked_timeout(timeout)
        self._dispatcher = Dispatcher([addresses] if isinstance(addresses, str) else addresses,
                                      token)
        self._maps = MapMemory(self._dispatcher, map_bytes, timeout)

    async def __aenter__(self) -> AsyncClient:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Fails the unanswered requests, and any later ones, with ClosedError."""
        self._dispatcher.close()
        await asyncio.sleep(0)  # transports close their sockets on the loop's next turn

    def find(self, world: str | pb.World, starts: Iterable[tuple[int, int]],
             goals: Iterable[tuple[int, int] | pb.Goal], *, agent: pb.Agent | None = None,
             nearest: bool = False, flee: bool = False, fewest_turns: bool = False,
             max_cost: float | None = None, max_nodes: int = 0, max_steps: int = 0,
             algorithm: pb.Algorithm = pb.ALGORITHM_AUTO, sight_tiles: Iterable[pb.Tile] = (),
             paces: bool = False, timeout: float | None = None) -> Pending[results.FindResult]:
        """A route from each start to the cheapest of the goals."""
        find = pb.Find(
            world=_world(world), agent=agent, starts=map(_cell, starts), goals=map(_goal, goals),
            nearest=nearest, flee=flee, fewest_turns=fewest_turns, max_cost=max_cost,
            max_nodes=max_nodes, max_steps=max_steps, algorithm=algorithm, sight_tiles=sight_tiles,
            paces=paces)
        return self._call(pb.Request(find=find), results.read_find, timeout)

    def check(self, world: str | pb.World, paths: Iterable[GridPath | path_pb2.GridPath], *,
              agent: pb.Agent | None = None, paces: bool = False,
              timeout: float | None = None) -> Pending[results.CheckResult]:
        """Whether each path is legal."""
        check = pb.Check(world=_world(world), agent=agent, paths=map(_path, paths), paces=paces)
        return self._call(pb.Request(check=check), results.read_check, timeout)

    def reach(self, world: str | pb.World, start: tuple[int, int], max_cost: float, *,
              agent: pb.Agent | None = None, toward: bool = False, directions: bool = False,
              timeout: float | None = None) -> Pending[results.ReachResult]:
        """Every cell within a cost, cheapest first."""
        reach = pb.Reach(world=_world(world), agent=agent, start=_cell(start), max_cost=max_cost,
                         toward=toward, directions=directions)
        return self._call(pb.Request(reach=reach), results.read_reach, timeout)

    def sight(self, world: str | pb.World, eye: tuple[int, int],
              targets: Iterable[tuple[int, int]], *, tiles: Iterable[pb.Tile] = (),
              timeout: float | None = None) -> Pending[results.SightResult]:
        """Whether each target can be seen."""
        sight = pb.Sight(world=_world(world), eye=_cell(eye), targets=map(_cell, targets),
                         tiles=tiles)
        return self._call(pb.Request(sight=sight), results.read_sight, timeout)

    def get_map(self, world: str | pb.World, *,
                timeout: float | None = None) -> Pending[results.MapResult]:
        """A map's cells, with the world's patches applied."""
        return self._call(pb.Request(get_map={"world": _world(world)}), results.read_map, timeout)

    def put_map(self, source: pb.MapData | pb.World, *,
                timeout: float | None = None) -> Pending[pb.MapInfo]:
        """Caches a new or an edited map. Name it afterwards by World(map_hash=info.hash)."""
        put = pb.PutMap(edited=source) if isinstance(source, pb.World) else pb.PutMap(data=source)
        return self._call(pb.Request(put_map=put), lambda response: response.put_map, timeout)

    def info(self, *, list_maps: bool = False,
             timeout: float | None = None) -> Pending[pb.InfoReply]:
        """The server's version and limits. It also serves as a ping."""
        info = pb.Info(list_maps=list_maps)
        return self._call(pb.Request(info=info), lambda response: response.info, timeout)

    def record(self, match: str, events: Iterable[Event] = (), *, now: int = 0,
               ticks_per_second: int = 0, timeout: float | None = None) -> Pending[None]:
        """Ends once a recorder has the events on disk. `now` is the game's clock."""
        record = observe_pb2.RecordRequest(match=match, events=map(write_event, events), now=now,
                                           ticks_per_second=ticks_per_second)
        return self._call(pb.Request(record=record), lambda _: None, timeout)

    def snapshot(self, match: str, *, time: int | None = None, until: int = 0,
                 after_unit: str = "", timeout: float | None = None) -> Pending[EventPage]:
        """A page of the walks in force at `time`, which is the match's latest unless set."""
        snapshot = observe_pb2.Snapshot(match=match, time=time, until=until, after_unit=after_unit)
        return self._call(pb.Request(snapshot=snapshot),
                          lambda response: read_page(response.snapshot), timeout)

    def watch(self, match: str, after: int = 0, *,
              timeout: float | None = None) -> Pending[EventPage]:
        """The events after a cursor. It waits for some, and at the timeout gives an empty page."""
        return self._call(pb.Request(watch=observe_pb2.Watch(match=match, after=after)),
                          lambda response: read_page(response.watch), timeout)

    async def _call(self, request: pb.Request, read: Callable[[pb.Response], T],
                    timeout: float | None) -> T:
        seconds = self._timeout if timeout is None else _checked_timeout(timeout)
        deadline = asyncio.get_running_loop().time() + seconds
        return read(await self._maps.send(Payload.of(request), deadline))


def _checked_timeout(seconds: float) -> float:
    if not 0 < seconds < math.inf:
        raise InvalidError(f"a timeout must be a positive number of seconds, not {seconds}")
    return seconds


def _world(world: str | pb.World) -> pb.World:
    return pb.World(map=world) if isinstance(world, str) else world


def _cell(cell: tuple[int, int]) -> path_pb2.Cell:
    x, y = cell
    return path_pb2.Cell(x=x, y=y)


def _goal(goal: tuple[int, int] | pb.Goal) -> pb.Goal:
    if isinstance(goal, pb.Goal):
        return goal
    x, y = goal
    return pb.Goal(x=x, y=y)


def _path(path: GridPath | path_pb2.GridPath) -> path_pb2.GridPath:
    if isinstance(path, path_pb2.GridPath):
        return path
    return path_pb2.GridPath(start=_cell(path.start), goal=_cell(path.goal), steps=path.steps,
                             moves=path.moves, legs=path.legs)
