"""Putting maps again for a server that has lost them."""
from asyncio import create_task

from octway.v1 import service_pb2 as pb
from support import MockCase

UNKNOWN = pb.ERROR_CODE_UNKNOWN_VERSION


def data(name, size=100):
    return pb.MapData(cells=name.encode() * size)


class Maps(MockCase):
    async def asyncSetUp(self):
        await super().asyncSetUp()
        self.user = self.client(self.first, map_bytes=250)
        self.peer = None
        await self.put("a", data("a"))

    async def put(self, map_hash, source):
        task = create_task(self.user.put_map(source))
        self.peer = self.peer or await self.first.accept()
        await self.peer.answer(put_map={"hash": map_hash})
        await task

    def ask(self, map_hash, **options):
        return create_task(self.user.sight(pb.World(map_hash=map_hash), (0, 0), [], **options))

    async def refused(self, map_hash, **options):
        task = self.ask(map_hash, **options)
        await self.peer.answer(error={"code": UNKNOWN})
        return task

    async def assert_restored(self, map_hash):
        task = await self.refused(map_hash)
        self.assertEqual((await self.peer.answer(put_map={"hash": map_hash})).put_map.data,
                         data(map_hash))
        await self.peer.answer(sight={})
        await task

    async def test_one_put_serves_all_even_a_late_refusal(self):
        tasks = [self.ask("a") for _ in range(3)]
        ids = [(await self.peer.read()).id for _ in tasks]
        for id in ids[:2]:
            self.peer.refuse(id, UNKNOWN)
        self.assertEqual((await self.peer.answer(put_map={"hash": "a"})).put_map.data, data("a"))
        for index, task in enumerate(tasks):
            if index == 2:
                self.peer.refuse(ids[2], UNKNOWN)
            self.assertTrue((await self.peer.answer(sight={})).HasField("sight"))
        for task in tasks:
            await task

    async def test_a_failed_put_fails_the_request(self):
        task = await self.refused("a")
        await self.peer.answer(error={"code": pb.ERROR_CODE_TOO_BIG, "message": "cache_bytes"})
        await self.assert_fails(task, pb.ERROR_CODE_TOO_BIG, "cache_bytes")
        await self.assert_restored("a")

    async def test_another_hash_fails_the_request(self):
        task = await self.refused("a")
        await self.peer.answer(put_map={"hash": "z"})
        await self.assert_fails(task, UNKNOWN, "became z")

    async def test_the_timeout_covers_the_put(self):
        task = await self.refused("a", timeout=1)
        await self.peer.read()
        await self.advance(1.01)
        await self.assert_fails(task, pb.ERROR_CODE_DEADLINE, "not put again")

    async def test_the_least_recently_used_is_forgotten(self):
        await self.put("b", data("b"))
        await self.assert_restored("a")
        await self.put("c", data("c"))
        await self.put("d", data("d", size=300))
        for forgotten in "bd":
            await self.assert_fails(await self.refused(forgotten), UNKNOWN)
        for kept in "ac":
            await self.assert_restored(kept)

    async def test_an_edit_that_is_undone_keeps_the_original(self):
        await self.put("b", pb.World(map_hash="a"))
        await self.put("a", pb.World(map_hash="b"))
        await self.assert_restored("a")
