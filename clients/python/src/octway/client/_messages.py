"""Between the decoder's types and the protocol's messages. Whatever is read is checked."""
from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .._path import GridPath
from .._timeline import Timeline
from .._walk import Walk
from ..v1 import path_pb2
from ..v1 import service_pb2 as pb


@dataclass(frozen=True)
class PlanMember:
    """A unit to plan for. Its fields are those of Member in service.proto."""

    timeline: Timeline | Iterable[Walk]
    goal: tuple[int, int]
    speed: int
    group: int = 0


def write_world(world: str | pb.World) -> pb.World:
    return pb.World(map=world) if isinstance(world, str) else world


def write_cell(cell: tuple[int, int]) -> path_pb2.Cell:
    x, y = cell
    return path_pb2.Cell(x=x, y=y)


def write_goal(goal: tuple[int, int] | pb.Goal) -> pb.Goal:
    if isinstance(goal, pb.Goal):
        return goal
    x, y = goal
    return pb.Goal(x=x, y=y)


def write_path(path: GridPath | path_pb2.GridPath) -> path_pb2.GridPath:
    if isinstance(path, path_pb2.GridPath):
        return path
    return path_pb2.GridPath(start=write_cell(path.start), goal=write_cell(path.goal),
                             steps=path.steps, moves=path.moves, legs=path.legs)


def write_walk(walk: Walk) -> path_pb2.Walk:
    message = path_pb2.Walk()
    message.ParseFromString(walk.encode())
    return message


def write_timeline(timeline: Timeline | Iterable[Walk], time: int) -> path_pb2.Timeline:
    walks = timeline.walks(time) if isinstance(timeline, Timeline) else timeline
    return path_pb2.Timeline(walks=map(write_walk, walks))


def write_member(member: PlanMember, time: int) -> pb.Member:
    return pb.Member(timeline=write_timeline(member.timeline, time), goal=write_cell(member.goal),
                     speed=member.speed, group=member.group)


def read_path(path: path_pb2.GridPath) -> GridPath:
    return GridPath((path.start.x, path.start.y), (path.goal.x, path.goal.y), path.steps,
                    path.moves, path.legs)


def read_walk(walk: path_pb2.Walk) -> Walk:
    return Walk.decode(walk.SerializeToString())
