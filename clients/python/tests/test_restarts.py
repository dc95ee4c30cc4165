"""No request is lost when real servers stop under pipelined load."""
import asyncio
import signal

from octway.v1 import service_pb2 as pb
from support import ClientCase, Port, Server


class Restarts(ClientCase):
    async def under_load(self, client, disturb):
        blank = await client.put_map(pb.MapData(width=16, height=9, cells=bytes(16 * 9)))
        edited = await client.put_map(
            pb.World(map_hash=blank.hash, patches=[pb.Patch(x=8, y=8, tile=1)]))
        worlds = ["yard", pb.World(map_hash=edited.hash)]
        answered = asyncio.Event()
        is_over = False

        async def ask(index):
            while True:
                is_last = is_over
                result = await client.find(worlds[index % 2], [(1, 5)], [(index % 16, 0)])
                self.assertEqual(result.routes[0].path.goal, (index % 16, 0))
                answered.set()
                if is_last:
                    return

        load = asyncio.gather(*map(ask, range(200)))
        await answered.wait()
        await asyncio.to_thread(disturb)
        is_over = True
        await load

    async def restart_by(self, how):
        server = Server(self)

        def restart():
            server.stop(how)
            server.start()

        await self.under_load(self.client(server), restart)

    async def test_sigterm(self):
        await self.restart_by(signal.SIGTERM)

    async def test_sigkill(self):
        await self.restart_by(signal.SIGKILL)

    async def test_fail_over(self):
        first = Server(self)
        await self.under_load(self.client(Port(self), first, Server(self)), first.stop)
