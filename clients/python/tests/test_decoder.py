"""What the vectors leave out: Python's side of the decoder."""
import subprocess
import sys
import unittest
from itertools import islice
from pathlib import Path
from unittest import mock

import octway
from octway import (ClockEstimate, Geometry, GridPath, InvalidError, MalformedError, Timeline,
                    TooLargeError, Walk, in_force)

EAST = GridPath((0, 0), moves=[3 << 3])


class Decoder(unittest.TestCase):
    def test_does_not_import_protobuf(self):
        program = "import sys, octway; print({'google.protobuf', 'socket'} & set(sys.modules))"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", program]), b"set()\n")

    def test_the_installed_wheel_carries_its_types(self):
        package = Path(octway.__file__).parent
        self.assertIn(Path(sys.prefix), package.parents)
        for name in "py.typed", "v1/path_pb2.pyi", "v1/service_pb2.pyi":
            self.assertTrue((package / name).exists(), name)

    def test_cells_are_lazy(self):
        cells = GridPath((0, 0), moves=[2**26 << 3]).cells()
        self.assertIs(iter(cells), cells)
        self.assertEqual(list(islice(cells, 2)), [(0, 0), (1, 0)])

    def test_errors_name_their_cause(self):
        for error, cause, attempt in [
            (MalformedError, "ends on", lambda: GridPath((0, 0), (1, 1), moves=[8])),
            (MalformedError, "steps is 2", lambda: GridPath((0, 0), steps=2, moves=[8])),
            (MalformedError, "integer", lambda: GridPath((0.5, 0))),
            (MalformedError, "a move", lambda: GridPath((0, 0), moves=[-8])),
            (MalformedError, "a leg", lambda: GridPath((-1, 0), legs=[2**31, 0])),
            (TooLargeError, "steps", lambda: GridPath((0, 0), moves=[2**27 << 3])),
            (MalformedError, "cut short", lambda: GridPath.decode(EAST.encode()[:-1])),
            (MalformedError, "path", lambda: Walk(None)),
            (MalformedError, "speed", lambda: Walk(EAST, speed=1.5)),
            (MalformedError, "start_time", lambda: Walk(EAST, start_time=-1)),
            (MalformedError, "sequence", lambda: Walk(EAST).with_sequence(2**32)),
            (MalformedError, "step 2", lambda: GridPath.from_cells([(0, 0), (1, 0), (3, 0)])),
            (MalformedError, "'X1'", lambda: GridPath.from_text((0, 0), "E1,X1")),
            (TooLargeError, "steps", lambda: GridPath.from_text((0, 0), "E" + "9" * 5000)),
            (InvalidError, "legs", GridPath((0, 0), legs=[2, 1]).to_text),
            (InvalidError, "grid", lambda: Geometry(1, 1, grid=5)),
            (InvalidError, "nan", lambda: Geometry(1, 1, grid=1).to_cell(0, float("nan"))),
            (MalformedError, "diagonal", lambda: Timeline(diagonal=1)),
            (InvalidError, "speed", lambda: Timeline().place(0, (0, 0), -1)),
            (InvalidError, "no walk", lambda: Timeline().at(0)),
            (InvalidError, "decode", lambda: Timeline().add(0, Walk(EAST).encode())),
            (TooLargeError, "length", lambda: Walk(GridPath(
                (0, 0), legs=[65536, 65536, -65536, -65536] * 50_000))),
        ]:
            with self.subTest(cause):
                self.assertRaisesRegex(error, cause, attempt)

    def test_bad_tokens(self):
        for token in "A", "CgA+", "Cg A", "CgA\n", "CgA==", "Cg=A", "=", "é":
            with self.subTest(token):
                self.assertRaisesRegex(MalformedError, "base64url", GridPath.from_token, token)

    def test_bad_times(self):
        walk, timeline = Walk(EAST), Timeline()
        timeline.add(0, walk)
        calls = [walk.at, walk.join_cell, walk.pause, walk.stop, lambda t: in_force([], t),
                 timeline.at, timeline.drawn, timeline.order, timeline.rest, timeline.stop,
                 timeline.encode, lambda t: timeline.add(t, walk), ClockEstimate().time]
        for time in -1, 2**53, 0.5, float("nan"), None:
            for call in calls:
                self.assertRaises(InvalidError, call, time)

    def test_a_frame_does_not_go_over_the_walks_that_earlier_frames_did(self):
        server, client = Timeline(), Timeline()
        server.place(0, (0, 0), 5000)
        ticket, start = server.order(0)
        server.follow(0, ticket, GridPath(start, moves=[100 << 3]), [1, 100, 1, 200] * 50)
        for walk in server.take_news():
            client.add(0, walk)
        client.drawn(10**6)
        with mock.patch.object(Walk, "at", autospec=True, side_effect=Walk.at) as at:
            self.assertEqual(client.drawn(10**6 + 16), (10**8, 0))
        self.assertEqual(at.call_count, 1)

    def test_what_is_drawn_does_not_depend_on_the_frames_before(self):
        timeline = Timeline()
        timeline.place(0, (0, 0), 500)
        timeline.follow(0, timeline.order(0)[0], EAST)
        timeline.add(0, Walk(GridPath((0, 2)), sequence=9, start_time=1000))
        self.assertLess(timeline.drawn(1100)[1], timeline.at(1100).y)
        self.assertEqual(timeline.drawn(500), (250000, 0))
        timeline.drawn(1100)
        timeline.stun(500, 9000)
        self.assertEqual(timeline.drawn(1100), (250000, 0))

    def test_with_sequence_changes_nothing_else(self):
        self.assertEqual(Walk(EAST, 1, 2, 3, 4).with_sequence(9), Walk(EAST, 9, 2, 3, 4))
