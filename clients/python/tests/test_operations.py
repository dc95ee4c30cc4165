"""Each operation against the real server, through the blocking client."""
import contextlib
import inspect
import io
import os
import queue
import re
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from octway import Geometry, GridPath, InvalidError, Timeline, Uptake
from octway.client import AsyncClient, Client, ClosedError, PlanMember, ServiceError
from octway.v1 import path_pb2
from octway.v1 import service_pb2 as pb
from support import PATIENCE, Port, Server


class Operations(unittest.TestCase):
    def setUp(self):
        self.server = Server(self, "--frame-bytes", "2000000")
        self.client = Client(self.server.address, timeout=PATIENCE)
        self.addCleanup(self.client.close)

    def route(self, world="yard", goal=(12, 4), **options):
        route, = self.client.find(world, [(1, 5)], [goal], **options).routes
        return route

    def test_find(self):
        result = self.client.find("yard", [(1, 5), (4, 4)], [(15, 0), (12, 4)])
        found, blocked = result.routes
        self.assertEqual((found.found, found.goal_index, found.path.goal), (True, 1, (12, 4)))
        self.assertAlmostEqual(found.cost, 13.071068, 5)
        self.assertEqual((blocked.outcome, blocked.path), (pb.OUTCOME_START_BLOCKED, None))
        self.assertEqual(result.map_hash, self.client.get_map("yard").info.hash)

    def test_find_options(self):
        self.assertTrue(self.route(agent=pb.Agent(movement=pb.MOVEMENT_ANY_ANGLE)).path.legs)
        self.assertEqual(self.route(max_cost=0).outcome, pb.OUTCOME_COST_LIMIT)
        self.assertTrue(self.route(max_steps=2).truncated)
        self.assertLessEqual(len(self.route(fewest_turns=True).path.moves), 3)
        self.assertEqual(self.route(goal=pb.Goal(x=1, y=5, range=1), flee=True).path.steps, 2)
        limited = self.route(algorithm=pb.ALGORITHM_DIJKSTRA, max_nodes=1)
        self.assertEqual((limited.outcome, limited.algorithm),
                         (pb.OUTCOME_NODE_LIMIT, pb.ALGORITHM_DIJKSTRA))
        wall = pb.World(map="yard", patches=[pb.Patch(x=3, height=9, tile=1)])
        self.assertEqual(self.route(wall, nearest=True).path.goal, (2, 4))
        target = pb.Goal(x=6, y=5, range=5, line_of_sight=True)
        self.assertEqual(self.route(goal=target, sight_tiles=[pb.Tile(value=1)]).path.steps, 0)

    def test_paces(self):
        route = self.route(paces=True)
        self.assertEqual(route.paces, (route.path.steps, 100))
        verdict, = self.client.check("yard", [route.path], paces=True).verdicts
        self.assertEqual(tuple(verdict.paces), route.paces)

    def test_every_operation_is_a_call_and_every_field_an_argument(self):
        for operation in pb.Request.DESCRIPTOR.oneofs_by_name["operation"].fields:
            if operation.name == "auth":
                continue
            fields = {"source" if field.name in ("edited", "data") else field.name
                      for field in operation.message_type.fields}
            call = getattr(self.client, operation.name)
            self.assertEqual(set(inspect.signature(call).parameters), {*fields, "tag", "timeout"})

    def test_check(self):
        paths = [GridPath((0, 0), moves=[8]), GridPath((1, 5), moves=[5 << 3]),
                 GridPath((0, 0), moves=[9]), path_pb2.GridPath(steps=1)]
        result = self.client.check("yard", paths, agent=pb.Agent(movement=pb.MOVEMENT_FOUR_WAY))
        self.assertEqual([verdict.fault for verdict in result.verdicts],
                         [pb.FAULT_NONE, pb.FAULT_BLOCKED, pb.FAULT_DIRECTION, pb.FAULT_MALFORMED])

    def test_reach(self):
        result = self.client.reach("yard", (15, 0), 1, agent=pb.Agent(diagonal_cost=1))
        self.assertEqual((result.outcome, result.costs), (pb.OUTCOME_FOUND, [0, 1, 1, 1]))
        self.assertCountEqual(result.cells, [(15, 0), (14, 0), (14, 1), (15, 1)])
        field = self.client.reach("yard", (15, 0), 1, toward=True, directions=True)
        self.assertEqual(dict(zip(field.cells, field.directions)),
                         {(15, 0): 8, (14, 0): 0, (15, 1): 6})

    def test_sight(self):
        view = "yard", (1, 5), [(3, 5), (6, 5)]
        self.assertEqual(self.client.sight(*view).visible, [True, False])
        self.assertEqual(self.client.sight(*view, tiles=[pb.Tile(value=1)]).visible, [True, True])

    def test_view(self):
        view = self.client.view("yard", (3, 5), 3, metric=pb.METRIC_MANHATTAN)
        cells = [(x, y) for y in range(-2, 11) for x in range(-2, 18)]
        self.assertEqual([cell for cell in cells if cell in view], list(view))
        self.assertEqual([cell in view for cell in [(0, 5), (0, 4), (4, 5), (5, 5)]],
                         [True, False, True, False])
        self.assertIn((5, 5), self.client.view("yard", (3, 5), 3, tiles=[pb.Tile(value=1)]))

    def test_pick(self):
        near = self.client.pick("yard", 2, start=(0, 0), max_cost=2, closest_to=(9, 0), paths=True)
        self.assertEqual(near.cells, [(2, 0), (1, 0)])
        self.assertEqual([route.path.goal for route in near.routes], near.cells)
        self.assertEqual(self.client.pick("yard", 9, within=(2, 3)).cells, [(2, 3)])
        self.assertEqual(self.client.pick("yard", within=(3, 5), agent=pb.Agent(size=2)).cells, [])
        self.assertNotEqual(*(self.client.pick("yard", 5, seed=seed).cells for seed in (1, 2)))
        self.assertRaises(InvalidError, self.client.pick, "yard", seed=0, closest_to=(0, 0))

    def test_travel(self):
        trip = "village/street", (0, 6), "village/cellar", (2, 2)
        first, *_, last = self.client.travel(*trip).stages
        street = self.client.get_map("village/street")
        self.assertEqual((first.map, first.map_hash), ("village/street", street.map_hash))
        self.assertIn(first.link, street.links)
        self.assertEqual((last.route.path.goal, last.link), ((2, 2), None))
        warp = pb.Link(name="warp", map=trip[0], y=6, to_map=trip[2], to={"x": 2, "y": 2}, cost=1)
        self.assertEqual(self.client.travel(*trip, links=[warp]).cost, 1)
        for closed in ["warp"], "warp":
            self.assertGreater(self.client.travel(*trip, links=[warp], closed=closed).cost, 1)

    def test_timelines_go_into_a_plan_and_its_walks_come_back(self):
        left, right, idle = units = [Timeline() for _ in range(3)]
        for unit, x in zip(units, (0, 4, 2)):
            unit.place(0, (x, 0), 5000)
        members = [PlanMember(left, (4, 0), 5000), PlanMember(right, (0, 0), 5000, group=1)]
        plan = self.client.plan("yard", 100, members, others=[idle])
        for member, course in zip(members, plan.courses):
            self.assertEqual(course.ending, pb.ENDING_ARRIVED)
            for walk in course.walks:
                member.timeline.add(100, walk)
                self.assertNotIn((2, 0), walk.path.cells())
            self.assertEqual(member.timeline.at(member.timeline.arrival_time).cell, member.goal)

    def test_a_verdict_cuts_a_timeline(self):
        unit = Timeline()
        unit.place(0, (0, 0), 5000)
        unit.follow(0, unit.order(0)[0], GridPath.from_text((0, 0), "E9"))
        ticket, rest = unit.rest(100)
        shut = pb.World(map="yard", patches=[pb.Patch(x=5, tile=1)])
        verdict, = self.client.check(shut, [rest]).verdicts
        self.assertIs(unit.cut(ticket, verdict.steps), Uptake.TAKEN)
        self.assertEqual(unit.at(unit.arrival_time).cell, (4, 0))

    def test_get_and_put_map(self):
        town = self.client.get_map("town")
        self.assertTrue(town.areas)
        self.assertEqual(self.client.put_map(town.data).hash, town.map_hash)
        self.assertEqual(Geometry.of(town.info).to_world(0, 0),
                         (town.info.tile_width / 2, town.info.tile_height / 2))
        edited = self.client.put_map(pb.World(map="yard", patches=[pb.Patch(x=12, y=4, tile=1)]))
        self.assertEqual(self.route(pb.World(map_hash=edited.hash)).outcome,
                         pb.OUTCOME_GOAL_BLOCKED)

    def test_info(self):
        self.assertIn("yard", [info.name for info in self.client.info(list_maps=True).maps])

    def test_errors_leave_the_client_usable(self):
        huge = pb.MapData(width=4000, height=4000, cells=bytes(16_000_000))
        for code, attempt in [
            (pb.ERROR_CODE_UNKNOWN_MAP, lambda: self.client.reach("nowhere", (0, 0), 1)),
            (pb.ERROR_CODE_UNKNOWN_MAP, lambda: self.client.check("nowhere", [GridPath((0, 0))])),
            (pb.ERROR_CODE_UNKNOWN_VERSION,
             lambda: self.client.get_map(pb.World(map_hash="0" * 32))),
            (pb.ERROR_CODE_BAD_REQUEST, lambda: self.client.find("yard", [], [])),
            (pb.ERROR_CODE_BAD_REQUEST, lambda: self.client.put_map(pb.MapData(width=2))),
            (pb.ERROR_CODE_UNSUPPORTED, lambda: self.route(algorithm=99)),
            (pb.ERROR_CODE_TOO_BIG, lambda: self.client.sight("yard", (0, 0), [(1, 1)] * 5000)),
            (pb.ERROR_CODE_TOO_BIG, lambda: self.client.put_map(huge)),
        ]:
            with self.subTest(code), self.assertRaises(ServiceError) as caught:
                attempt()
            self.assertEqual(caught.exception.code, code, caught.exception)
            self.assertTrue(self.route().found)

    def test_a_server_without_a_token_accepts_any(self):
        with Client(self.server.address, token="secret", timeout=PATIENCE) as client:
            self.assertTrue(client.info().version)

    def test_a_world_with_its_own_data(self):
        corridor = pb.World(data=pb.MapData(width=5, height=1, cells=bytes(5)))
        self.assertEqual(self.client.find(corridor, [(0, 0)], [(4, 0)]).routes[0].path.steps, 4)

    def test_submit_pipelines_and_copies_its_arguments(self):
        goals, futures = [None], []
        for x in range(1000):
            goals[0] = x % 16, 0
            futures.append(self.client.submit(self.client.find, "yard", [(1, 5)], goals))
        self.assertEqual([future.result().routes[0].path.goal.x for future in futures],
                         [x % 16 for x in range(1000)])

    def test_threads_share_a_client(self):
        goals = [(x, y) for x in range(16) for y in range(3)]
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(lambda goal: self.route(goal=goal).path.goal, goals)),
                             goals)

    def test_a_callback_cannot_deadlock_its_client(self):
        errors = queue.Queue()

        def wait_again(_):
            try:
                self.client.info()
            except RuntimeError as error:
                errors.put(error)

        self.server.stop()
        self.client.submit(self.client.info).add_done_callback(wait_again)
        self.server.start()
        self.assertIn("use submit", str(errors.get(timeout=PATIENCE)))

    def test_a_callback_cannot_end_its_client(self):
        self.server.stop()
        first = self.client.submit(self.client.info)
        first.add_done_callback(sys.exit)
        self.server.start()
        first.result(PATIENCE)
        self.assertTrue(self.client.submit(self.client.info).result(PATIENCE).version)

    def test_the_manual_runs(self):
        manual = (Path(__file__).parents[1] / "README.md").read_text()
        examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
        self.assertTrue(examples)
        recorder = Server.recorder(self)
        for example in examples:
            code = example.replace("127.0.0.1:7413", recorder.address)
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(code.replace("127.0.0.1:7411", self.server.address), {})
            promised = re.findall(r"print.*  # (.*)", example)
            self.assertEqual(output.getvalue().splitlines(), promised)


class WithoutAServer(unittest.TestCase):
    def test_closing_fails_what_is_unanswered(self):
        with Client(Port(self).address, timeout=PATIENCE) as client:
            futures = [client.submit(client.info) for _ in range(100)]
        for future in futures:
            self.assertRaises(ClosedError, future.result, PATIENCE)
        self.assertRaises(ClosedError, client.info)

    def test_a_forked_client_refuses_rather_than_hangs(self):
        with Client(Port(self).address) as client:
            child = os.fork()
            if child == 0:
                try:
                    client.submit(client.info)
                finally:
                    os._exit(0 if "fork" in str(sys.exc_info()[1]) else 1)
            self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_bad_options(self):
        for addresses in [], "localhost", "localhost:", "localhost:65536", "::1:80":
            self.assertRaises(InvalidError, AsyncClient, addresses)
        for timeout in 0, float("nan"), float("inf"):
            self.assertRaises(InvalidError, AsyncClient, Port(self).address, timeout=timeout)
