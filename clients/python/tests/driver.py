"""The asyncio client's driver for tests/conformance, whose README describes it."""
import asyncio
import sys

from octway import GridPath, OctwayError, Walk
from octway.client import (AsyncClient, AsyncOutbox, OutboxFullError, PlanMember, ServiceError,
                           WalkEvent)
from octway.v1 import service_pb2 as pb

ORIGIN = 0, 0


def world(name, **fields):
    return pb.World(**{"map_hash" if len(name) == 32 else "map": name}, **fields)


def standing(x, sequence=0):
    return Walk(GridPath((x, 0)), sequence)


def index(size):
    return [pb.Agent(size=size)] if size else []


class Verbs:
    """Each gives the words of its result."""

    def __init__(self, client, outbox):
        self.client, self.outbox = client, outbox

    async def find(self, name, x, starts, size, indexed, units, timeout):
        crowded = world(name, indexed=bool(indexed), occupied=[-1, -1] * units)
        result = await self.client.find(crowded, [(x, 0)] * starts, [ORIGIN],
                                        agent=pb.Agent(size=size), timeout=timeout)
        return [route.path.steps for route in result.routes]

    async def check(self, name, count, timeout):
        result = await self.client.check(world(name), [GridPath(ORIGIN)] * count, timeout=timeout)
        return [len(result.verdicts)]

    async def sight(self, name, count, timeout):
        result = await self.client.sight(world(name), ORIGIN, [ORIGIN] * count, timeout=timeout)
        return [len(result.visible)]

    async def plan(self, name, count, timeout):
        members = [PlanMember([standing(x)], (x, 1), 1000) for x in range(count)]
        result = await self.client.plan(world(name), 0, members, timeout=timeout)
        return [course.walks[-1].path.goal.y for course in result.courses]

    async def reach(self, name, timeout):
        return [len((await self.client.reach(world(name), ORIGIN, 1, timeout=timeout)).cells)]

    async def view(self, name, timeout):
        return [(await self.client.view(world(name), ORIGIN, 1, timeout=timeout)).width]

    async def pick(self, name, count, timeout):
        return [len((await self.client.pick(world(name), count, timeout=timeout)).cells)]

    async def travel(self, version, timeout):
        worlds = [] if version == "-" else [pb.World(map="village/cellar", map_hash=version)]
        result = await self.client.travel("village/street", (0, 6), "village/cellar", (2, 2),
                                          worlds=worlds, timeout=timeout)
        return [stage.route.path.steps for stage in result.stages]

    async def get_map(self, name, timeout):
        return [(await self.client.get_map(world(name), timeout=timeout)).data.width]

    async def info(self, timeout):
        return [len((await self.client.info(list_maps=True, timeout=timeout)).maps)]

    async def put(self, width, height, size, timeout):
        data = pb.MapData(width=width, height=height, cells=bytes(width * height))
        put = self.client.put_map(data, index=index(size), replaces="f" * 32, timeout=timeout)
        return [(await put).hash]

    async def edit(self, name, x, tile, size, timeout):
        edited = world(name, patches=[pb.Patch(x=x, y=1, tile=tile)])
        return [(await self.client.put_map(edited, index=index(size), timeout=timeout)).hash]

    async def record(self, match, unit, sequence, x, timeout):
        await self.client.record(match, [WalkEvent(unit, standing(x, sequence))], timeout=timeout)
        return []

    async def snapshot(self, match, timeout):
        return [len((await self.client.snapshot(match, timeout=timeout)).events)]

    async def watch(self, match, after, timeout):
        return [len((await self.client.watch(match, after, timeout=timeout)).events)]

    async def list_matches(self, timeout):
        return [match.name for match in (await self.client.list_matches(timeout=timeout)).matches]

    async def keep(self, match, unit, sequence, x, timeout):
        self.outbox.add(match, [WalkEvent(unit, standing(x, sequence))])
        return []

    async def flush(self, wait_ms, timeout):
        state = await self.outbox.flush(wait_ms / 1000)
        return [state.stored, state.waiting, state.dropped]

    async def sync(self, timeout):
        return []


async def run(verbs, number, timeout_ms, verb, *words):
    # A hash may be all digits.
    arguments = [int(word) if word.isdigit() and len(word) < 32 else word for word in words]
    try:
        result = ["ok", *await getattr(verbs, verb)(*arguments, int(timeout_ms) / 1000 or None)]
    except ServiceError as error:
        result = [pb.ErrorCode.Name(error.code).removeprefix("ERROR_CODE_"), error.message]
    except OutboxFullError as error:
        result = ["OVERLOADED", error]
    except OctwayError as error:
        result = ["OTHER", error]
    print(number, *" ".join(map(str, result)).split(), flush=True)


async def main(addresses, token, map_bytes, outbox_bytes):
    def options(**sizes):
        given = {name: int(size) for name, size in sizes.items() if size != "0"}
        return dict(given, token=None if token == "-" else token)

    client = AsyncClient(addresses.split(","), **options(map_bytes=map_bytes))
    outbox = AsyncOutbox(addresses.split(","), **options(max_bytes=outbox_bytes),
                         on_drop=lambda *_: None)
    commands, verbs, tasks = asyncio.StreamReader(), Verbs(client, outbox), []
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(commands), sys.stdin)
    print("ready", flush=True)
    async for line in commands:
        tasks.append(asyncio.create_task(run(verbs, *line.decode().split())))
    await client.close()
    await outbox.close(0)
    await asyncio.gather(*tasks)


asyncio.run(main(*sys.argv[1:]))
