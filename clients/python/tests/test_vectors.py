"""The shared vectors of paths and walks, bit for bit."""
import json
import os
import random
from itertools import islice
from pathlib import Path

from octway import GridPath, MalformedError, TooLargeError, Walk, in_force
from support import ERRORS, VectorCase


def changed(entry):
    walk, time = Walk.decode(bytes.fromhex(entry["walk"])), entry["time"]
    return {
        "speed": lambda: walk.with_speed(time, entry["speed"]),
        "pause": lambda: walk.pause(time),
        "stop": lambda: walk.stop(time),
        "splice": lambda: walk.splice(time, GridPath.decode(bytes.fromhex(entry["path"]))),
    }[entry["change"]]()


class Vectors(VectorCase):
    file = "vectors.json"

    def test_every_list_is_known(self):
        self.assertEqual(set(self.vectors), {"sample_columns", "paths", "bad_paths", "walks",
                                             "bad_walks", "changes", "in_force"})

    def test_paths(self):
        def check(entry):
            path = GridPath.decode(bytes.fromhex(entry["bytes"]))
            fields = {name: entry[name] for name in ("start", "goal", "steps", "moves", "legs")}
            self.assertEqual(json.loads(json.dumps(vars(path))), fields)
            self.assertEqual(path.encode().hex(), entry["canonical"])
            self.assertEqual(GridPath(**fields), path)
            token = entry["token"]
            for text in token, token + "=" * (-len(token) % 4), path.to_token():
                self.assertEqual(GridPath.from_token(text), path)
            if "cells" in entry:
                self.assertEqual(list(map(list, path.cells())), entry["cells"])
        self.each("paths", check)

    def test_bad_paths_and_walks(self):
        for name, kind in ("bad_paths", GridPath), ("bad_walks", Walk):
            self.each(name, lambda entry: self.assertRaises(
                ERRORS[entry["error"]], kind.decode, bytes.fromhex(entry["bytes"])))

    def test_walks(self):
        def check(entry):
            walk = Walk.decode(bytes.fromhex(entry["bytes"]))
            for name in "sequence", "start_time", "offset", "speed", "diagonal", "length":
                self.assertEqual(getattr(walk, name), entry[name], name)
            self.assertEqual([walk.lead_x, walk.lead_y], entry["lead"])
            self.assertEqual(walk.arrival_time, None if entry["arrival"] < 0 else entry["arrival"])
            self.assertEqual(walk.encode().hex(), entry["bytes"])
            for time, *expected in entry["samples"]:
                at = walk.at(time)
                self.assertEqual([at.x, at.y, at.distance, at.steps, *at.cell, *at.next,
                                  *walk.join_cell(time)], expected, time)
                self.assertEqual(at.arrived, at.distance == entry["length"])
        self.each("walks", check)

    def test_changes(self):
        def check(entry):
            if "error" in entry:
                self.assertRaises(ERRORS[entry["error"]], changed, entry)
            else:
                self.assertEqual(changed(entry).encode().hex(), entry["result"])
        self.each("changes", check)

    def test_in_force(self):
        def check(entry):
            walks = [Walk(GridPath((0, 0)), *fields) for fields in entry["walks"]]
            for time, index in entry["samples"]:
                self.assertIs(in_force(walks, time), None if index < 0 else walks[index])
        self.each("in_force", check)

    if os.environ.get("OCTWAY_WALKS"):
        def test_further_walks(self):
            for entry in json.loads(Path(os.environ["OCTWAY_WALKS"]).read_text()):
                fields = entry["walk"]
                path = fields.pop("path")
                for end in "start", "goal":
                    path[end] = [path.get(end, {}).get(axis, 0) for axis in "xy"]
                walk = Walk(GridPath(**path), **fields)
                self.assertEqual(walk.length, entry["length"])
                for time, x, y in entry["time_x_y"]:
                    self.assertEqual(walk.at(time)[:2], (x, y), (walk, time))

    def test_damaged_bytes_are_valid_or_refused(self):
        chance = random.Random(1)
        for name, kind in ("paths", GridPath), ("walks", Walk):
            valid = 0
            for _ in range(10_000):
                data = bytearray.fromhex(chance.choice(self.vectors[name])["bytes"])
                at = chance.randrange(len(data) + 1)
                data[at:at + chance.choice([0, 1, 2, 999])] = chance.randbytes(chance.randrange(3))
                try:
                    decoded = kind.decode(bytes(data))
                except (MalformedError, TooLargeError):
                    continue
                valid += 1
                self.assertEqual(kind.decode(decoded.encode()), decoded)
                path = getattr(decoded, "path", decoded)
                if path.steps < 1000:
                    self.assertEqual(list(islice(path.cells(), path.steps, None)), [path.goal])
            self.assertGreater(valid, 100)
