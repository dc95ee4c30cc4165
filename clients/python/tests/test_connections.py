"""What the conformance suite leaves out of connections: cancelling, closing and exact times."""
import asyncio
import sys
import unittest
from asyncio import create_task
from unittest.mock import patch

from octway.client import ClosedError
from octway.client._address import Address
from octway.v1 import service_pb2 as pb
from support import MockCase


class Connections(MockCase):
    async def begin(self, count=1, **options):
        """Sends requests from a client of both mocks, and reads them at the first."""
        self.user = self.client(self.first, self.second, **options)
        tasks = [create_task(self.user.info()) for _ in range(count)]
        peer = await self.first.accept()
        return peer, tasks, [(await peer.read()).id for _ in tasks]

    async def assert_second_answers(self, *tasks):
        peer = await self.second.accept()
        for task in tasks:
            await peer.answer(info={"version": "second"})
            self.assertEqual((await task).version, "second")
        return peer

    async def test_the_longest_timeout_is_cut_to_fit_the_wire(self):
        task = create_task(self.client(self.first).info(timeout=sys.float_info.max))
        request = await (await self.first.accept()).answer(info={})
        self.assertEqual(request.timeout_ms, 2**32 - 1)
        await task

    async def test_a_connection_that_does_not_open(self):
        loop = asyncio.get_running_loop()
        with patch.object(loop, "create_connection", lambda *_: loop.create_future()):
            task = create_task(self.client(self.first, self.second).info())
            await self.advance(0.99)
        await self.advance(0.02)
        await self.assert_second_answers(task)

    async def test_a_message_that_does_not_answer_its_request(self):
        for send in [
            lambda peer, id: peer.writer.write(bytes(4)),
            lambda peer, id: peer.reply(id),
            lambda peer, id: peer.reply(id, sight={}),
        ]:
            peer, tasks, (id,) = await self.begin()
            send(peer, id)
            await self.assert_second_answers(*tasks)
            self.assertIsNone(await peer.read())

    async def test_a_silent_connection_is_lost_at_the_end_of_the_grace(self):
        peer, (task,), _ = await self.begin(timeout=5)
        patient = create_task(self.user.info(timeout=60))
        await self.advance(5.24)
        self.assertFalse(task.done())
        await self.advance(0.02)
        await self.assert_fails(task, pb.ERROR_CODE_DEADLINE, "no answer")
        await self.assert_second_answers(patient)

    async def test_a_server_that_answers_and_then_stops_reading_counts_as_lost(self):
        peer, (answered,), (id,) = await self.begin()
        more_than_sockets_hold = pb.MapData(cells=bytes(16 << 20))
        unread = create_task(self.user.put_map(more_than_sockets_hold, timeout=5))
        await self.advance(0)
        peer.reply(id, info={})
        await answered
        patient = create_task(self.user.info())
        await self.advance(5.26)
        await self.assert_fails(unread, pb.ERROR_CODE_DEADLINE, "no answer")
        await self.assert_second_answers(patient)

    async def test_a_token_is_denied_by_any_error_even_an_unknown_one(self):
        task = create_task(self.client(self.first, token="secret").info())
        await (await self.first.accept()).answer(error={"code": 99, "message": "no tokens"})
        await self.assert_fails(task, pb.ERROR_CODE_DENIED, "DENIED: no tokens")

    async def test_an_unknown_error_keeps_its_code(self):
        peer, (task,), (id,) = await self.begin()
        peer.refuse(id, 99, "the reason")
        await self.assert_fails(task, 99, "error 99: the reason")

    async def test_no_connection_is_made_for_a_cancelled_request(self):
        for is_cancelled_while_due in True, False:
            task = create_task(self.client(self.first).info())
            peer = await self.first.accept()
            id = (await peer.read()).id
            if is_cancelled_while_due:
                task.cancel()
            peer.refuse(id, pb.ERROR_CODE_DRAINING)
            self.assertIsNone(await peer.read())
            task.cancel()
            with patch.object(asyncio.get_running_loop(), "create_connection") as connect:
                await self.advance(1)
            connect.assert_not_called()

    async def test_cancelling_and_closing(self):
        peer, tasks, ids = await self.begin(3)
        tasks[0].cancel()
        for id in ids[:2]:
            peer.reply(id, info={})
        await tasks[1]
        await self.user.close()
        for pending in tasks[2], self.user.info():
            with self.assertRaises(ClosedError):
                await pending
        self.assertIsNone(await peer.read())


class Rests(unittest.TestCase):
    def test_doubling_bursts_and_reset(self):
        address = Address("[::1]:7411")
        self.assertEqual((address.host, address.port), ("::1", 7411))
        for step, most in enumerate([0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1, 1, 0.01]):
            now = 2 * step
            if step == 9:
                address.forgive()
            for _ in range(3):
                address.rest(now)
            self.assertTrue(now + most / 2 <= address.rests_until <= now + most, step)
