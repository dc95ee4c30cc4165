"""What only a mock can show: fields that change no answer, bad replies, and maps put again."""
from asyncio import create_task

from octway import MalformedError, TooLargeError
from octway.v1 import service_pb2 as pb
from support import MockCase


class Messages(MockCase):
    async def asyncSetUp(self):
        await super().asyncSetUp()
        self.user, self.peer = self.client(self.first), None

    async def ask(self, pending, **answer):
        task = create_task(pending)
        self.peer = self.peer or await self.first.accept()
        self.request = await self.peer.answer(**answer)
        return task

    async def test_every_call_sends_its_tag(self):
        cell = 0, 0
        for name, arguments in dict(
                find=("m", [], []), check=("m", []), reach=("m", cell, 1), sight=("m", cell, []),
                view=("m", cell, 1), pick=("m",), travel=("m", cell, "m", cell), plan=("m", 0, []),
                get_map=("m",), put_map=(pb.MapData(),), info=(), record=("m",), snapshot=("m",),
                watch=("m",), list_matches=()).items():
            await (await self.ask(getattr(self.user, name)(*arguments, tag=name), **{name: {}}))
            self.assertEqual(self.request.tag, name)

    async def put_that_restores(self, map_hash):
        task = await self.ask(self.user.get_map(pb.World(map_hash=map_hash)),
                              error={"code": pb.ERROR_CODE_UNKNOWN_VERSION})
        again = await self.peer.answer(put_map={"hash": map_hash})
        await self.peer.answer(get_map={})
        await task
        return again.put_map

    async def test_a_bad_walk_gives_the_decoders_error(self):
        for walk, error in [({"path": {}, "diagonal": 1}, MalformedError),
                            ({"start_time": 2**53}, TooLargeError)]:
            with self.assertRaises(error):
                await (await self.ask(self.user.watch("duel"), watch={"events": [{"walk": walk}]}))

    async def test_lists_that_must_agree(self):
        user, cell = self.user, (0, 0)
        for cause, pending, answer in [
            ("0 routes", user.find("yard", [cell], [cell]), {"find": {}}),
            ("1 bytes", user.view("yard", cell, 1), {"view": dict(width=3, height=3, seen=b"a")}),
            ("1 coordinates", user.reach("yard", cell, 1), {"reach": dict(cells=[0], costs=[0])}),
            ("0 directions", user.reach("yard", cell, 1, directions=True),
             {"reach": dict(cells=cell, costs=[0])}),
            ("0 routes", user.pick("yard", start=cell, paths=True), {"pick": dict(cells=[{}])}),
        ]:
            with self.assertRaisesRegex(MalformedError, cause):
                await (await self.ask(pending, **answer))

    async def test_a_travel_puts_again_the_version_that_is_quoted(self):
        for name in "ab":
            data = pb.MapData(cells=name.encode())
            await (await self.ask(self.user.put_map(data), put_map={"hash": name}))
        worlds = [pb.World(map=name, map_hash=name) for name in "ab"]
        refusal = {"code": pb.ERROR_CODE_UNKNOWN_VERSION, "message": 'does not hold "b"'}
        task = await self.ask(self.user.travel("a", (0, 0), "b", (0, 0), worlds=worlds),
                              error=refusal)
        self.assertEqual((await self.peer.answer(put_map={"hash": "b"})).put_map.data.cells, b"b")
        await self.peer.answer(travel={"cost": 3})
        self.assertEqual((await task).cost, 3)

    async def test_a_map_is_put_again_with_no_more_indexes_than_a_server_takes(self):
        for sizes in range(1, 65), (64, 65):
            put = self.user.put_map(pb.MapData(), index=[pb.Agent(size=size) for size in sizes])
            await (await self.ask(put, put_map={"hash": "a"}))
        again = await self.put_that_restores("a")
        self.assertEqual([agent.size for agent in again.index], [64, 65, *range(1, 63)])
