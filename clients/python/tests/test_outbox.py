"""What the conformance suite leaves out of the outbox: its clock, reasons, closing and thread."""
import asyncio
import unittest
from concurrent.futures import ThreadPoolExecutor

from octway import InvalidError, TooLargeError
from octway.client import (AsyncOutbox, Client, ClosedError, Departure, Outbox, OutboxFullError,
                           OutboxState, WalkEvent)
from octway.v1 import service_pb2 as pb
from support import PATIENCE, MockCase, Port, Server, walking


class MockRecorder(MockCase):
    def outbox(self, **options):
        outbox = AsyncOutbox(self.first.address, timeout=PATIENCE, **options)
        self.addAsyncCleanup(outbox.close, 0)
        return outbox

    async def test_the_clock_is_sent_alone_and_never_goes_back(self):
        outbox = self.outbox()
        outbox.add("duel", now=70, ticks_per_second=60)
        peer = await self.first.accept()
        first = await peer.read()
        outbox.add("duel", now=90)
        outbox.add("duel", now=80)
        peer.reply(first.id, record={})
        second = await peer.answer(record={})
        self.assertEqual([(sent.record.now, sent.record.ticks_per_second, len(sent.record.events))
                          for sent in (first, second)], [(70, 60, 0), (90, 60, 0)])
        self.assertEqual(await outbox.flush(), OutboxState())

    async def test_a_failure_is_shown_until_the_retry_after_a_pause_succeeds(self):
        outbox = self.outbox(max_bytes=3000)
        outbox.add("duel", [walking("orc")])
        peer = await self.first.accept()
        await peer.answer(error={"code": pb.ERROR_CODE_INTERNAL, "message": "disk full"})
        await self.until(lambda: outbox.state.failure)
        self.assertRaisesRegex(OutboxFullError, "disk full", outbox.add, "siege", [walking("elf")])
        retry = asyncio.create_task(peer.answer(record={}))
        await self.advance(0.24)
        self.assertFalse(retry.done())
        await self.advance(0.02)
        self.assertEqual(await outbox.flush(), OutboxState(stored=1, dropped=1))

    async def test_a_refused_event_and_a_refused_clock_are_reported(self):
        drops = []
        outbox = self.outbox(on_drop=lambda *drop: drops.append((*drop[:2], drop[2].message)))
        outbox.add("duel", [Departure("orc", 2, 9)])
        peer = await self.first.accept()
        for _ in range(2):
            await peer.answer(error={"code": pb.ERROR_CODE_BAD_REQUEST, "message": "no"})
        self.assertEqual(await outbox.flush(), OutboxState(dropped=1))
        self.assertEqual(drops, [("duel", Departure("orc", 2, 9), "no"), ("duel", None, "no")])

    async def test_a_request_is_bounded_in_events_and_in_bytes(self):
        outbox = self.outbox()
        outbox.add("duel", [walking("orc")] * 1025 + [walking("o" * 300_000)] * 2)
        peer = await self.first.accept()
        sizes = [len((await peer.answer(record={})).record.events) for _ in range(3)]
        self.assertEqual(sizes, [1024, 2, 1])
        self.assertEqual(await outbox.flush(), OutboxState(stored=1027))

    async def test_closing_waits_for_the_timeout_and_drops_the_rest(self):
        outbox = self.outbox()
        outbox.add("duel", [walking("orc")])
        flushing, closing = map(asyncio.create_task, (outbox.flush(), outbox.close(2)))
        await self.advance(1.99)
        self.assertFalse(closing.done())
        with self.assertLogs("octway") as logs:
            await self.advance(0.02)
            self.assertEqual([await closing, await flushing], [OutboxState(dropped=1)] * 2)
        self.assertIn("events left: 1", logs.output[0])
        self.assertRaises(ClosedError, outbox.add, "duel")


class Blocking(unittest.TestCase):
    def test_threads_share_it_and_closing_flushes(self):
        address = Server.recorder(self).address
        events = [walking(f"{index:03}") for index in range(100)]
        with Outbox(address, timeout=PATIENCE) as outbox, ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda event: outbox.add("duel", [event], now=5), events))
        self.assertEqual(outbox.state, OutboxState(stored=100))
        self.assertRaises(ClosedError, outbox.add, "duel")
        with Client(address, timeout=PATIENCE) as client:
            page = client.snapshot("duel")
        self.assertEqual((page.events, page.now), (events, 5))

    def test_a_drop_is_logged_by_default(self):
        with Outbox(Server.recorder(self).address) as outbox, self.assertLogs("octway") as logs:
            outbox.add("duel", [walking("orc")])
            outbox.flush()
            outbox.add("duel", [walking("orc", start_time=9), walking("elf")])
            self.assertEqual(outbox.flush(), OutboxState(stored=2, dropped=1))
        self.assertRegex(logs.output[0], "'duel': dropped sequence 1 of the unit 'orc': BAD_REQ")

    def test_bad_arguments(self):
        address = Port(self).address
        self.assertRaises(InvalidError, Outbox, address, max_bytes=0)
        with Outbox(address) as outbox:
            self.assertRaises(InvalidError, outbox.add, "duel", [walking("orc")], now=2**53)
            self.assertRaises(TypeError, outbox.add, "duel", [walking("orc"), walking(7)])
            walk = walking("orc").walk
            for not_event in walk, WalkEvent("orc", walk.encode()):
                self.assertRaisesRegex(InvalidError, "an event is", outbox.add, "duel", [not_event])
            self.assertRaises(TooLargeError, Departure, "orc", 1, 2**53)
            for wait in outbox.flush, outbox.close:
                self.assertRaises(InvalidError, wait, float("nan"))
            self.assertEqual(outbox.flush(0), OutboxState(dropped=5))
