"""The shared vectors of moves as text, paths from points and world positions, bit for bit."""
from octway import Geometry, GridPath, InvalidError
from octway.v1 import service_pb2 as pb
from support import ERRORS, VectorCase


class Conversions(VectorCase):
    file = "conversions.json"

    def test_every_list_is_known(self):
        self.assertEqual(set(self.vectors), {"texts", "points", "worlds"})

    def test_texts(self):
        def check(entry):
            text, y_up = entry["text"], entry["y_up"]
            if "error" in entry:
                self.assertRaises(ERRORS[entry["error"]], GridPath.from_text, (0, 0), text,
                                  y_up=y_up)
            else:
                path = GridPath.from_text((0, 0), text, y_up=y_up)
                self.assertEqual(list(path.moves), entry["moves"])
                self.assertEqual(path.to_text(y_up=y_up), entry["canonical"])
        self.each("texts", check)

    def test_points(self):
        def check(entry):
            if "error" in entry:
                self.assertRaises(ERRORS[entry["error"]], GridPath.from_cells, entry["cells"])
            else:
                self.assertEqual(GridPath.from_cells(entry["cells"]).encode().hex(), entry["bytes"])
        self.each("points", check)

    def test_worlds(self):
        def check(entry):
            geometry = Geometry.of(pb.MapInfo(**entry["geometry"]))
            for x, y, *point in entry["to_world"]:
                self.assertEqual(list(geometry.to_world(x, y)), point)
            for x, y, *cell in entry["to_cell"]:
                if cell:
                    self.assertEqual(list(geometry.to_cell(x, y)), cell)
                else:
                    self.assertRaises(InvalidError, geometry.to_cell, x, y)
        self.each("worlds", check)
