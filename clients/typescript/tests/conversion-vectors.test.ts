// tests/vectors/conversion_vectors.py describes the layout of these vectors.

import assert from "node:assert/strict";
import { test } from "node:test";

import { formatMoves, GridPath, parseMoves, type PathErrorKind, toCell, toWorld } from "octway";

import { cellOf, type Pair, readVectors, toHex } from "./vectors.js";

interface Entry {
  name: string;
  error?: PathErrorKind;
}

const vectors = readVectors("conversions") as {
  texts: (Entry & { text: string; y_up: boolean; moves: number[]; canonical: string })[];
  points: (Entry & { cells: Pair[]; bytes: string })[];
  worlds: (Entry & {
    geometry: Record<"tile_width" | "tile_height" | "origin_x" | "origin_y" | "grid", number> & {
      isometric: boolean;
    };
    to_world: [...Pair, ...Pair][];
    to_cell: [...Pair, number?, number?][];
  })[];
};

for (const { name, text, y_up: yUp, moves, canonical, error } of vectors.texts) {
  test(`text: ${name}, y ${yUp ? "up" : "down"}`, () => {
    const read = () => parseMoves(text, { yUp });
    if (error) assert.throws(read, { name: "PathError", kind: error });
    else assert.deepEqual([read(), formatMoves(moves, { yUp })], [moves, canonical]);
  });
}

for (const { name, cells, bytes, error } of vectors.points) {
  test(`points: ${name}`, () => {
    const read = () => GridPath.fromPoints(cells.map(cellOf));
    if (error) assert.throws(read, { name: "PathError", kind: error });
    else assert.equal(toHex(read().encode()), bytes);
  });
}

for (const { name, geometry, ...samples } of vectors.worlds) {
  test(`world: ${name}`, () => {
    const { tile_width: tileWidth, tile_height: tileHeight, origin_x, origin_y } = geometry;
    const map = { ...geometry, tileWidth, tileHeight, originX: origin_x, originY: origin_y };
    for (const [x, y, ...point] of samples.to_world) {
      assert.deepEqual(toWorld({ x, y }, map), cellOf(point));
    }
    for (const [x, y, column, row] of samples.to_cell) {
      if (column === undefined) assert.throws(() => toCell({ x, y }, map), { kind: "invalid" });
      else assert.deepEqual(toCell({ x, y }, map), { x: column, y: row });
    }
  });
}
