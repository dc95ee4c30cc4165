"""Record, Snapshot and Watch: against the real recorder, and a mock for what it never does."""
import asyncio
from asyncio import create_task

from octway import GridPath, MalformedError, TooLargeError, Walk, in_force
from octway.client import Departure, ServiceError, WalkEvent
from octway.v1 import service_pb2 as pb
from support import ClientCase, MockCase, Server


def walking(unit, sequence=1, start_time=0):
    walk = Walk(GridPath((1, 5), moves=[3 << 3]), sequence, start_time, speed=5000)
    return WalkEvent(unit, walk, "yard", "0" * 32)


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

    async def test_a_record_wakes_a_watch(self):
        await self.user.record("duel", [walking("elf")])
        cursor = (await self.user.watch("duel")).cursor
        watch = create_task(self.user.watch("duel", cursor))
        self.assertTrue((await create_task(self.user.info())).recorder)  # sent after the watch
        self.assertFalse(watch.done())
        await self.user.record("duel", [walking("orc")])
        self.assertEqual((await watch).events, [walking("orc")])

    async def test_a_watch_times_out_with_an_empty_page(self):
        await self.user.record("duel", [walking("orc")])
        cursor = (await self.user.watch("duel")).cursor
        while True:  # a busy machine may overrun the grace
            try:
                page = await self.user.watch("duel", cursor, timeout=0.1)
                break
            except ServiceError as error:
                self.assertEqual(error.code, pb.ERROR_CODE_DEADLINE)
        self.assertEqual((page.events, page.cursor), ([], cursor))

    async def test_a_departure(self):
        events = [walking("orc", 1, 100), Departure("orc", 2, 500), Departure("elf", 0, 0)]
        await self.user.record("duel", events)
        seen = (await self.user.watch("duel")).events
        self.assertEqual(seen, events)
        self.assertEqual([in_force(seen[:2], time) for time in (99, 499, 500)], [None, *events[:2]])
        self.assertEqual((await self.user.snapshot("duel", time=500)).events, [])

    async def test_a_conflict(self):
        for _ in range(2):
            await self.user.record("duel", [walking("orc")])
        await self.assert_fails(self.user.record("duel", [walking("elf"), walking("orc", 1, 9)]),
                                pb.ERROR_CODE_BAD_REQUEST, "orc")
        self.assertEqual((await self.user.watch("duel")).events, [walking("orc")])

    async def test_sigkill_loses_and_doubles_nothing(self):
        events = [walking(f"unit {index}") for index in range(1000)]
        unsent = iter(events)

        async def record():
            for event in unsent:
                pending = create_task(self.user.record("duel", [event]))
                if event is events[300]:
                    await asyncio.sleep(0)  # sends it
                    self.server.stop()
                    await asyncio.to_thread(self.server.start)
                await pending

        await asyncio.gather(*(record() for _ in range(100)))
        seen, cursor, more = [], 0, True
        while more:
            page = await self.user.watch("duel", cursor)
            seen, cursor, more = seen + page.events, page.cursor, page.more
        self.assertEqual(len(seen), len(events))
        self.assertEqual(set(seen), set(events))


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

    async def test_a_bad_walk_fails_its_request(self):
        for walk, error in [({"path": {"steps": 1}}, MalformedError),
                            ({"path": {}, "diagonal": 1}, MalformedError),
                            ({"start_time": 2**53}, TooLargeError)]:
            task, peer, id = await self.begin_watch()
            peer.reply(id, watch={"events": [{"unit": "orc", "walk": walk}]})
            with self.assertRaises(error):
                await task
