"""The fields of a recorder's operations, and the grace that a Watch has."""
from asyncio import create_task

from octway import in_force
from octway.client import Departure
from octway.v1 import service_pb2 as pb
from support import ClientCase, MockCase, Server, walking


class RealRecorder(ClientCase):
    def setUp(self):
        self.server = Server.recorder(self)
        self.user = self.client(self.server)

    async def test_a_snapshot_at_a_time(self):
        first, second = walking("orc"), walking("orc", 2, 2**53 - 2)
        await self.user.record("duel", [second, first], now=2**53 - 1, ticks_per_second=60)
        page = await self.user.snapshot("duel")
        self.assertEqual((page.events, page.more, page.now, page.ticks_per_second),
                         ([second], False, 2**53 - 1, 60))
        self.assertEqual((await self.user.snapshot("duel", time=0)).events, [first])
        stretch = await self.user.snapshot("duel", time=0, until=page.now)
        self.assertEqual(stretch.events, [first, second])

    async def test_a_snapshot_in_pages(self):
        events = [walking(f"{index:04}") for index in range(1100)]
        await self.user.record("duel", events)
        first = await self.user.snapshot("duel")
        second = await self.user.snapshot("duel", after_unit=first.events[-1].unit)
        self.assertEqual((first.more, second.more), (True, False))
        self.assertEqual(first.events + second.events, events)

    async def test_a_departure(self):
        events = [walking("orc", 1, 100), Departure("orc", 2, 500), Departure("elf", 0, 0)]
        await self.user.record("duel", events)
        seen = (await self.user.watch("duel")).events
        self.assertEqual(seen, events)
        self.assertEqual([in_force(seen[:2], time) for time in (99, 499, 500)], [None, *events[:2]])
        self.assertEqual((await self.user.snapshot("duel", time=500)).events, [])

    async def test_matches_after_a_name(self):
        for match in "duel", "siege":
            await self.user.record(match, [walking("orc", 1, 40)], ticks_per_second=60)
        page = await self.user.list_matches(after_match="duel")
        self.assertEqual([(match.name, match.events, match.first_time, match.ticks_per_second)
                          for match in page.matches], [("siege", 1, 40, 60)])


class MockRecorder(MockCase):
    async def begin_watch(self):
        task = create_task(self.client(self.first).watch("duel", timeout=5))
        peer = await self.first.accept()
        return task, peer, (await peer.read()).id

    async def test_the_grace_covers_an_empty_page(self):
        task, peer, id = await self.begin_watch()
        await self.advance(5.24)
        peer.reply(id, watch={"cursor": 7})
        self.assertEqual((await task).cursor, 7)

    async def test_a_watch_that_waits_to_be_resent_has_no_grace(self):
        task, peer, id = await self.begin_watch()
        await self.advance(4.999)
        peer.refuse(id, pb.ERROR_CODE_DRAINING)
        self.assertIsNone(await peer.read())
        await self.advance(0.002)
        await self.assert_fails(task, pb.ERROR_CODE_DEADLINE, "DRAINING")
