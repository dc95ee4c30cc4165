"""The table in docs/clients.md, a row at a time. test_maps.py has the row about maps."""
import asyncio
import sys
import unittest
from asyncio import create_task
from unittest.mock import patch

from octway import MalformedError
from octway.client import ClosedError
from octway.client._address import Address
from octway.v1 import service_pb2 as pb
from support import MockCase, Port


class Retries(MockCase):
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

    async def test_answers_come_in_any_order_and_in_pieces(self):
        peer, tasks, ids = await self.begin(2)
        with patch.object(peer.writer, "write") as write:
            peer.reply(ids[1], info={"version": "b"})
            peer.reply(ids[0], info={"version": "a"})
        for byte in b"".join(call.args[0] for call in write.call_args_list):
            peer.writer.write(bytes([byte]))
            await self.advance(0)
        self.assertEqual([(await task).version for task in tasks], ["a", "b"])

    async def test_a_lost_connection_resends_with_the_time_left(self):
        peer, (task,), _ = await self.begin(timeout=5)
        await self.advance(2)
        peer.writer.close()
        request = await (await self.second.accept()).answer(info={})
        self.assertEqual(request.timeout_ms, 3000)
        await task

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

    async def test_what_is_not_a_reply(self):
        for send in [
            lambda peer, id: peer.writer.write(b"\0\0\0\1\xff"),
            lambda peer, id: peer.writer.write(bytes(4)),
            lambda peer, id: peer.writer.write(((128 << 20) + 1).to_bytes(4, "big")),
            lambda peer, id: peer.reply(id),
            lambda peer, id: peer.reply(id, sight={}),
        ]:
            peer, tasks, (id,) = await self.begin()
            send(peer, id)
            await self.assert_second_answers(*tasks)
            self.assertIsNone(await peer.read())

    async def test_overloaded_keeps_the_connection(self):
        peer, tasks, ids = await self.begin(2)
        peer.refuse(ids[0], pb.ERROR_CODE_OVERLOADED)
        second = await self.assert_second_answers(tasks[0])
        peer.reply(ids[1], info={"version": "first"})
        self.assertEqual((await tasks[1]).version, "first")

        await self.advance(1)
        task = create_task(self.user.info())
        second.refuse((await second.read()).id, pb.ERROR_CODE_OVERLOADED)
        await peer.answer(info={"version": "first"})
        self.assertEqual((await task).version, "first")

    async def test_draining_closes_once_nothing_is_due(self):
        for has_id in True, False:
            peer, tasks, ids = await self.begin(3)
            if has_id:
                peer.refuse(ids[0], pb.ERROR_CODE_DRAINING)
            else:
                peer.refuse(0, pb.ERROR_CODE_DRAINING)
                peer.reply(ids[0], info={})
                await tasks[0]
                tasks[0] = create_task(self.user.info())
            await self.assert_second_answers(tasks[0])
            for id, task in zip(ids[1:], tasks[1:]):
                peer.reply(id, info={"version": "first"})
                self.assertEqual((await task).version, "first")
            self.assertIsNone(await peer.read())

    async def test_too_big_fails_the_largest(self):
        peer, tasks, _ = await self.begin()
        large = create_task(self.user.put_map(pb.MapData(cells=bytes(1000))))
        tasks.append(create_task(self.user.info()))
        await peer.read()
        await peer.read()
        peer.refuse(0, pb.ERROR_CODE_TOO_BIG, "frame_bytes")
        peer.writer.close()
        await self.assert_fails(large, pb.ERROR_CODE_TOO_BIG, "frame_bytes")
        await self.assert_second_answers(*tasks)

    async def test_the_token_goes_first_on_each_connection(self):
        task = create_task(self.client(self.first, self.second, token="secret").info())
        for mock in self.first, self.second:
            peer = await mock.accept()
            self.assertEqual((await peer.answer(auth={})).auth.token, "secret")
            request = await peer.read()
            if mock is self.second:
                peer.reply(request.id, info={"version": "second"})
            peer.writer.close()
        self.assertEqual((await task).version, "second")

    async def test_a_refused_token(self):
        for code in pb.ERROR_CODE_DENIED, pb.ERROR_CODE_UNSUPPORTED:
            client = self.client(self.first, self.second, token="wrong")
            tasks = [create_task(client.info()) for _ in range(3)]
            peer = await self.first.accept()
            peer.refuse((await peer.read()).id, code, "wrong token")
            peer.writer.close()
            for task in tasks:
                await self.assert_fails(task, pb.ERROR_CODE_DENIED, "DENIED: wrong token")

    async def test_a_server_too_busy_for_the_token_is_passed_over(self):
        for code in pb.ERROR_CODE_OVERLOADED, pb.ERROR_CODE_DRAINING:
            task = create_task(self.client(self.first, self.second, token="secret").info())
            await (await self.first.accept()).answer(error={"code": code})
            peer = await self.second.accept()
            await peer.answer(auth={})
            await peer.answer(info={"version": "second"})
            self.assertEqual((await task).version, "second")

    async def test_other_errors_fail_only_their_request(self):
        codes = [pb.ERROR_CODE_INTERNAL, pb.ERROR_CODE_DEADLINE, pb.ERROR_CODE_DENIED, 99]
        peer, tasks, ids = await self.begin(len(codes))
        for code, task, id in zip(codes, tasks, ids):
            peer.refuse(id, code, "the reason")
            await self.assert_fails(task, code, "the reason")

    async def test_the_timeout_names_the_last_cause(self):
        loop = asyncio.get_running_loop()
        with patch.object(loop, "create_connection", wraps=loop.create_connection) as connect:
            task = create_task(self.client(Port(self), Port(self), timeout=0.5).info())
            await self.until(lambda: connect.call_count == 2)
        await self.advance(0.5)
        await self.assert_fails(task, pb.ERROR_CODE_DEADLINE, "refused")

    async def test_a_silent_connection_counts_as_lost(self):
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

    async def test_a_slow_answer_leaves_the_connection(self):
        peer, tasks, ids = await self.begin(2, timeout=5)
        peer.reply(ids[1], info={})
        await tasks[1]
        await self.advance(5.26)
        await self.assert_fails(tasks[0], pb.ERROR_CODE_DEADLINE)
        peer.reply(ids[0], info={"version": "late"})
        task = create_task(self.user.info())
        await peer.answer(info={"version": "next"})
        self.assertEqual((await task).version, "next")

    async def test_a_resting_address_is_tried_after_its_rest(self):
        client = self.client(self.first)
        refused, answered = create_task(client.info()), create_task(client.info())
        peer = await self.first.accept()
        peer.refuse((await peer.read()).id, pb.ERROR_CODE_OVERLOADED)
        await peer.answer(info={})
        await answered
        await self.advance(0.011)
        self.assertLess((await peer.answer(info={})).timeout_ms, 60_000)
        await refused

    async def test_a_bad_path_fails_its_request(self):
        task = create_task(self.client(self.first).find("yard", [(0, 0)], [(1, 1)]))
        await (await self.first.accept()).answer(find={"routes": [{"path": {"steps": 1}}]})
        with self.assertRaisesRegex(MalformedError, "steps"):
            await task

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
