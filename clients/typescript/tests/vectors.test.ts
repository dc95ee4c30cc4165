import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { type Cell, GridPath, inForce, Walk, type WalkFields } from "octway";

import { fromHex, toHex, vectors } from "./vectors.js";

const pair = ({ x, y }: Cell): number[] => [x, y];

for (const vector of vectors.paths) {
  test(`path: ${vector.name}`, () => {
    const path = GridPath.decode(fromHex(vector.bytes));
    assert.deepEqual(
      [pair(path.start), pair(path.goal), path.steps, path.moves, path.legs],
      [vector.start, vector.goal, vector.steps, vector.moves, vector.legs],
    );
    if (vector.cells) assert.deepEqual(Array.from(path.cells(), pair), vector.cells);
    assert.equal(toHex(path.encode()), vector.canonical);
    assert.equal(path.toToken(), Buffer.from(vector.canonical, "hex").toString("base64url"));
    const padded = vector.token.padEnd(Math.ceil(vector.token.length / 4) * 4, "=");
    for (const token of [vector.token, padded]) assert.deepEqual(GridPath.fromToken(token), path);
    const { start, moves, legs } = path;
    assert.deepEqual(new GridPath({ start, moves, legs }), path);
  });
}

for (const { name, bytes, error } of vectors.bad_paths) {
  test(`bad path: ${name}`, () => {
    assert.throws(() => GridPath.decode(fromHex(bytes)), { name: "PathError", kind: error });
  });
}

for (const vector of vectors.walks) {
  test(`walk: ${vector.name}`, () => {
    const walk = Walk.decode(fromHex(vector.bytes));
    assert.deepEqual(
      [walk.sequence, walk.startTime, walk.offset, walk.speed, walk.diagonal],
      [vector.sequence, vector.start_time, vector.offset, vector.speed, vector.diagonal],
    );
    assert.deepEqual([walk.leadX, walk.leadY], vector.lead);
    assert.deepEqual([walk.length, walk.arrivalTime ?? -1], [vector.length, vector.arrival]);
    assert.equal(toHex(walk.encode()), vector.bytes);
    for (const sample of vector.samples) {
      const [time] = sample;
      const { x, y, distance, steps, cell, next, arrived } = walk.at(time);
      const cells = [cell, next, walk.joinCell(time)].flatMap(pair);
      assert.deepEqual([time, x, y, distance, steps, ...cells], sample);
      assert.equal(arrived, distance === vector.length);
    }
  });
}

for (const { name, bytes, error } of vectors.bad_walks) {
  test(`bad walk: ${name}`, () => {
    assert.throws(() => Walk.decode(fromHex(bytes)), { name: "PathError", kind: error });
  });
}

for (const vector of vectors.changes) {
  test(`change: ${vector.name}`, () => {
    const walk = Walk.decode(fromHex(vector.walk));
    const change = (): Walk => {
      if (vector.change === "speed") return walk.withSpeed(vector.time, vector.speed);
      if (vector.change !== "splice") return walk[vector.change](vector.time);
      return walk.splice(vector.time, GridPath.decode(fromHex(vector.path)));
    };
    if (vector.error) assert.throws(change, { name: "PathError", kind: vector.error });
    else assert.equal(toHex(change().encode()), vector.result);
  });
}

for (const vector of vectors.in_force) {
  test(`in force: ${vector.name}`, () => {
    const path = { start: { x: 0, y: 0 } };
    const walks = vector.walks.map(([sequence, startTime]) => {
      return new Walk({ path, sequence, startTime });
    });
    for (const [time, index] of vector.samples) assert.equal(inForce(walks, time), walks[index]);
  });
}

interface SampledWalk {
  walk: WalkFields & { start_time?: number; lead_x?: number; lead_y?: number };
  length: number;
  time_x_y: [number, number, number][];
}

const walksFile = process.env.OCTWAY_WALKS;
const sampled = walksFile ? (JSON.parse(readFileSync(walksFile, "utf8")) as SampledWalk[]) : [];
for (const [i, entry] of sampled.entries()) {
  test(`OCTWAY_WALKS: ${i}`, () => {
    const { start_time: startTime, lead_x: leadX, lead_y: leadY, ...fields } = entry.walk;
    const walk = new Walk({ ...fields, startTime, leadX, leadY });
    assert.equal(walk.length, entry.length);
    for (const [time, x, y] of entry.time_x_y) assert.deepEqual(pair(walk.at(time)), [x, y]);
  });
}
