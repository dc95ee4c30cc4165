import assert from "node:assert/strict";
import { test } from "node:test";

import { formatMoves, GridPath, inForce, PathError, toCell, toWorld, Walk } from "octway";

import { fromHex, vectors } from "./vectors.js";

const start = { x: 0, y: 0 };
const east = (count: number): number => count << 3;
const walk = new Walk({ path: { start, moves: [east(4)] }, speed: 5000 });

test("cells come lazily", () => {
  const [first, second] = new GridPath({ start, moves: [east(2 ** 26)] }).cells();
  assert.deepEqual([first, second], [start, { x: 1, y: 0 }]);
});

test("a path keeps its own copy of the moves", () => {
  const moves = [east(1)];
  const path = new GridPath({ start, moves });
  moves.push(0);
  assert.deepEqual(path.moves, [east(1)]);
});

test("plain fields are checked, and the error names the cause", () => {
  const { path } = walk;
  const tiles = { tileWidth: 32, tileHeight: 16 };
  const longLegs = Array.from({ length: 200_000 }, (_, i) => (i % 4 < 2 ? 65_536 : -65_536));
  const cases: [() => unknown, string, RegExp][] = [
    [() => new GridPath({ start: { x: 0.5, y: 0 } }), "malformed", /x of start/],
    [() => new GridPath({ start, moves: [-8] }), "malformed", /a move/],
    [() => new GridPath({ start, legs: [1, NaN] }), "malformed", /a leg/],
    [() => new GridPath({ start, goal: { x: 1, y: 0 } }), "malformed", /goal/],
    [() => new GridPath({ start, moves: [east(2 ** 26 + 1)] }), "too-large", /steps/],
    [() => GridPath.fromPoints([start, { x: 0, y: NaN }]), "malformed", /0,NaN is not next to/],
    [() => formatMoves([0]), "malformed", /no steps/],
    [() => toCell({ x: NaN, y: 0 }, tiles), "invalid", /range of a cell/],
    [() => toWorld(start, { ...tiles, grid: 5 }), "invalid", /grid 5/],
    [() => new Walk({ path, speed: 0.5 }), "malformed", /speed/],
    [() => new Walk({ path, offset: -1 }), "malformed", /offset/],
    [() => new Walk({ path, startTime: 0.5 }), "invalid", /time/],
    [() => new Walk({ path: { start, legs: longLegs } }), "too-large", /length/],
    [() => walk.withSequence(2 ** 32), "malformed", /sequence/],
  ];
  for (const [make, kind, message] of cases) assert.throws(make, { kind, message });
});

test("a bad token is malformed", () => {
  for (const token of ["CgA AGgA", "CgAa+A", "CgAaA", "CgAaAA=", "CgAaAA===", "Cg==GgA", "é"]) {
    assert.throws(() => GridPath.fromToken(token), { kind: "malformed", message: /token/ }, token);
  }
});

test("a time must be a whole number below 2^53", () => {
  for (const time of [-1, 0.5, NaN, Infinity, 2 ** 53]) {
    assert.throws(() => walk.at(time), { kind: "invalid" });
    assert.throws(() => walk.pause(time), { kind: "invalid" });
    assert.throws(() => inForce([], time), { kind: "invalid" });
  }
});

test("a new sequence outranks a walk that was sent ahead", () => {
  const ahead = walk.withSpeed(500, 100);
  const stunned = walk.pause(200).withSequence(ahead.sequence + 1);
  assert.equal(inForce([walk, ahead, stunned], 600)?.at(600).x, 1_000_000);
});

for (const [type, samples] of [
  [GridPath, vectors.paths],
  [Walk, vectors.walks],
] as const) {
  test(`damaged bytes give a valid ${type.name} or a PathError`, () => {
    let seed = 1;
    const below = (limit: number): number => (seed = (seed * 48_271) % (2 ** 31 - 1)) % limit;
    const seen = new Set<string>();
    for (const sample of samples) {
      for (let round = 0; round < 300; round++) {
        let bytes = fromHex(sample.bytes);
        for (let edits = below(3); edits > 0; edits--) bytes[below(bytes.length)] = below(256);
        if (below(4) === 0) bytes = bytes.subarray(0, below(bytes.length));
        let decoded: GridPath | Walk;
        try {
          decoded = type.decode(bytes);
        } catch (error) {
          assert.ok(error instanceof PathError, String(error));
          seen.add("refused");
          continue;
        }
        assert.deepEqual(type.decode(decoded.encode()), decoded);
        if (decoded instanceof Walk) assert.ok(Number.isSafeInteger(decoded.at(below(9999)).x));
        seen.add("valid");
      }
    }
    assert.deepEqual(seen, new Set(["valid", "refused"]));
  });
}

test("an ArrayBuffer is refused, and not read as an empty path", () => {
  const { buffer } = walk.path.encode();
  for (const notBytes of [buffer, new DataView(buffer), "CgA", undefined]) {
    const refusal = { kind: "invalid", message: /Uint8Array/ };
    assert.throws(() => GridPath.decode(notBytes as never), refusal);
  }
});
