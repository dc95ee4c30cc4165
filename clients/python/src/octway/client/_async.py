"""The operations, for asyncio."""
from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, TypeVar

from .._errors import InvalidError
from .._path import GridPath
from .._timeline import Timeline
from .._walk import Walk
from ..v1 import observe_pb2, path_pb2
from ..v1 import service_pb2 as pb
from . import _results as results
from ._call import DEFAULT_TIMEOUT, Payload, checked_timeout
from ._dispatcher import Dispatcher
from ._events import Event, EventPage, read_page, write_record
from ._maps import MapMemory
from ._messages import (PlanMember, write_cell, write_goal, write_member, write_path,
                        write_timeline, write_world)

T = TypeVar("T")
Pending = Coroutine[Any, Any, T]

DEFAULT_MAP_BYTES = 64 << 20


class AsyncClient:
    """Pipelines concurrent requests. It connects when first used, and belongs to that event loop.

    A world is a map's name or a World, a cell is (x, y), and timeouts are in seconds.
    The .proto files explain the other arguments. They are copied by the call, not by the await.
    """

    def __init__(self, addresses: str | Iterable[str], *, token: str | None = None,
                 timeout: float = DEFAULT_TIMEOUT, map_bytes: int = DEFAULT_MAP_BYTES) -> None:
        """An address is "HOST:PORT". `map_bytes` bounds the maps kept for putting again."""
        self._timeout = checked_timeout(timeout)
        self._dispatcher = Dispatcher(addresses, token)
        self._maps = MapMemory(self._dispatcher, map_bytes, timeout)

    async def __aenter__(self) -> AsyncClient:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Fails the unanswered requests, and any later ones, with ClosedError."""
        await self._dispatcher.close()

    def find(self, world: str | pb.World, starts: Iterable[tuple[int, int]],
             goals: Iterable[tuple[int, int] | pb.Goal], *, agent: pb.Agent | None = None,
             nearest: bool = False, flee: bool = False, fewest_turns: bool = False,
             max_cost: float | None = None, max_nodes: int = 0, max_steps: int = 0,
             algorithm: pb.Algorithm = pb.ALGORITHM_AUTO, sight_tiles: Iterable[pb.Tile] = (),
             paces: bool = False, tag: str = "",
             timeout: float | None = None) -> Pending[results.FindResult]:
        """A route from each start to the cheapest of the goals."""
        find = pb.Find(
            world=write_world(world), agent=agent, starts=map(write_cell, starts),
            goals=map(write_goal, goals), nearest=nearest, flee=flee, fewest_turns=fewest_turns,
            max_cost=max_cost, max_nodes=max_nodes, max_steps=max_steps, algorithm=algorithm,
            sight_tiles=sight_tiles, paces=paces)
        return self._call(pb.Request(find=find, tag=tag), results.read_find, timeout)

    def check(self, world: str | pb.World, paths: Iterable[GridPath | path_pb2.GridPath], *,
              agent: pb.Agent | None = None, paces: bool = False, tag: str = "",
              timeout: float | None = None) -> Pending[results.CheckResult]:
        """Whether each path is legal."""
        check = pb.Check(world=write_world(world), agent=agent, paths=map(write_path, paths),
                         paces=paces)
        return self._call(pb.Request(check=check, tag=tag), results.read_check, timeout)

    def reach(self, world: str | pb.World, start: tuple[int, int], max_cost: float, *,
              agent: pb.Agent | None = None, toward: bool = False, directions: bool = False,
              tag: str = "", timeout: float | None = None) -> Pending[results.ReachResult]:
        """Every cell within a cost, cheapest first."""
        reach = pb.Reach(world=write_world(world), agent=agent, start=write_cell(start),
                         max_cost=max_cost, toward=toward, directions=directions)
        return self._call(pb.Request(reach=reach, tag=tag), results.read_reach, timeout)

    def sight(self, world: str | pb.World, eye: tuple[int, int],
              targets: Iterable[tuple[int, int]], *, tiles: Iterable[pb.Tile] = (), tag: str = "",
              timeout: float | None = None) -> Pending[results.SightResult]:
        """Whether each target can be seen."""
        sight = pb.Sight(world=write_world(world), eye=write_cell(eye),
                         targets=map(write_cell, targets), tiles=tiles)
        return self._call(pb.Request(sight=sight, tag=tag), results.read_sight, timeout)

    def view(self, world: str | pb.World, eye: tuple[int, int], radius: int, *,
             metric: pb.Metric = pb.METRIC_CHEBYSHEV, tiles: Iterable[pb.Tile] = (), tag: str = "",
             timeout: float | None = None) -> Pending[results.ViewResult]:
        """All that can be seen from a cell, within a radius."""
        view = pb.View(world=write_world(world), eye=write_cell(eye), radius=radius, metric=metric,
                       tiles=tiles)
        return self._call(pb.Request(view=view, tag=tag), results.read_view, timeout)

    def pick(self, world: str | pb.World, count: int = 1, *, agent: pb.Agent | None = None,
             within: tuple[int, int] | pb.Goal | None = None, start: tuple[int, int] | None = None,
             max_cost: float | None = None, seed: int | None = None,
             closest_to: tuple[int, int] | None = None, paths: bool = False, tag: str = "",
             timeout: float | None = None) -> Pending[results.PickResult]:
        """Distinct cells where the agent fits: at random by a seed, or the closest to a cell."""
        if seed is not None and closest_to is not None:
            raise InvalidError("a pick is either by seed or by closest_to")
        pick = pb.Pick(
            world=write_world(world), agent=agent, count=count, max_cost=max_cost, seed=seed,
            within=None if within is None else write_goal(within),
            start=None if start is None else write_cell(start),
            closest_to=None if closest_to is None else write_cell(closest_to), paths=paths)
        return self._call(pb.Request(pick=pick, tag=tag), results.read_pick, timeout)

    def travel(self, from_map: str, start: tuple[int, int], to_map: str,
               goal: tuple[int, int] | pb.Goal, *, agent: pb.Agent | None = None,
               worlds: Iterable[pb.World] = (), links: Iterable[pb.Link] = (),
               closed: Iterable[str] = (), tag: str = "",
               timeout: float | None = None) -> Pending[results.TravelResult]:
        """The cheapest way from a cell of one map to a goal on any, by steps and links."""
        travel = pb.Travel(agent=agent, from_map=from_map, start=write_cell(start), to_map=to_map,
                           goal=write_goal(goal), worlds=worlds, links=links,
                           closed=[closed] if isinstance(closed, str) else closed)
        return self._call(pb.Request(travel=travel, tag=tag), results.read_travel, timeout)

    def plan(self, world: str | pb.World, time: int, members: Iterable[PlanMember], *,
             others: Iterable[Timeline | Iterable[Walk]] = (), agent: pb.Agent | None = None,
             max_nodes: int = 0, tag: str = "",
             timeout: float | None = None) -> Pending[results.PlanResult]:
        """Walks from `time` on that keep the members clear of each other, and of the others."""
        plan = pb.Plan(world=write_world(world), agent=agent, time=time, max_nodes=max_nodes,
                       members=[write_member(member, time) for member in members],
                       others=[write_timeline(other, time) for other in others])
        return self._call(pb.Request(plan=plan, tag=tag), results.read_plan, timeout)

    def get_map(self, world: str | pb.World, *, tag: str = "",
                timeout: float | None = None) -> Pending[results.MapResult]:
        """A map's cells, with the world's patches applied."""
        get_map = pb.GetMap(world=write_world(world))
        return self._call(pb.Request(get_map=get_map, tag=tag), results.read_map, timeout)

    def put_map(self, source: pb.MapData | pb.World, *, index: Iterable[pb.Agent] = (),
                replaces: str = "", tag: str = "",
                timeout: float | None = None) -> Pending[pb.MapInfo]:
        """Caches a new or an edited map. Name it afterwards by World(map_hash=info.hash)."""
        if isinstance(source, pb.World):
            put = pb.PutMap(edited=source, index=index, replaces=replaces)
        else:
            put = pb.PutMap(data=source, index=index, replaces=replaces)
        return self._call(pb.Request(put_map=put, tag=tag), lambda reply: reply.put_map, timeout)

    def info(self, *, list_maps: bool = False, tag: str = "",
             timeout: float | None = None) -> Pending[pb.InfoReply]:
        """The server's version and limits. It also serves as a ping."""
        info = pb.Info(list_maps=list_maps)
        return self._call(pb.Request(info=info, tag=tag), lambda reply: reply.info, timeout)

    def record(self, match: str, events: Iterable[Event] = (), *, now: int = 0,
               ticks_per_second: int = 0, tag: str = "",
               timeout: float | None = None) -> Pending[None]:
        """Ends once a recorder has the events on disk. An outbox also outlasts an outage."""
        record = write_record(match, events, now, ticks_per_second)
        return self._call(pb.Request(record=record, tag=tag), lambda _: None, timeout)

    def snapshot(self, match: str, *, time: int | None = None, until: int = 0, after_unit: str = "",
                 tag: str = "", timeout: float | None = None) -> Pending[EventPage]:
        """A page of the walks in force at `time`, which is the match's latest unless set."""
        snapshot = observe_pb2.Snapshot(match=match, time=time, until=until, after_unit=after_unit)
        return self._call(pb.Request(snapshot=snapshot, tag=tag),
                          lambda reply: read_page(reply.snapshot), timeout)

    def watch(self, match: str, after: int = 0, *, tag: str = "",
              timeout: float | None = None) -> Pending[EventPage]:
        """The events after a cursor. It waits for some, and at the timeout gives an empty page."""
        watch = observe_pb2.Watch(match=match, after=after)
        return self._call(pb.Request(watch=watch, tag=tag),
                          lambda reply: read_page(reply.watch), timeout)

    def list_matches(self, *, after_match: str = "", tag: str = "",
                     timeout: float | None = None) -> Pending[observe_pb2.MatchList]:
        """A page of a recorder's matches, in order of name."""
        page = observe_pb2.ListMatches(after_match=after_match)
        return self._call(pb.Request(list_matches=page, tag=tag),
                          lambda reply: reply.list_matches, timeout)

    async def _call(self, request: pb.Request, read: Callable[[pb.Response], T],
                    timeout: float | None) -> T:
        seconds = self._timeout if timeout is None else checked_timeout(timeout)
        deadline = asyncio.get_running_loop().time() + seconds
        response = await self._maps.send(Payload.of(request), deadline)
        results.check_result_count(request, response)
        return read(response)
