// The fields of each operation, against the real server.

import assert from "node:assert/strict";
import { test } from "node:test";

import { CELL_SIZE, GridPath, Timeline, toCell, toWorld } from "octway";
import { Client, Ending, Fault, Grid, Movement, Outcome } from "octway/client";

import { acrossYard, connect, openField, serve } from "./server.js";

const { world } = acrossYard;

test("find gives the decoder's paths, and outcomes", async (t) => {
  const client = connect(t, [await serve(t)]);
  const starts = [...acrossYard.starts, { x: 4, y: 4 }];
  const { routes, mapHash } = await client.find({ ...acrossYard, starts });
  const [found, blocked] = routes;
  assert.match(mapHash, /^[0-9a-f]{32}$/);
  assert.ok(found?.path instanceof GridPath);
  assert.deepEqual([found.path.goal, found.path.steps], [{ x: 12, y: 4 }, 11]);
  assert.deepEqual([found.outcome, found.cost.toFixed(6)], [Outcome.FOUND, "13.071068"]);
  assert.deepEqual([blocked?.outcome, blocked?.path], [Outcome.START_BLOCKED, undefined]);
});

test("find takes an agent, and a cost limit even of 0", async (t) => {
  const client = connect(t, [await serve(t)]);
  const straight = await client.find({ ...acrossYard, agent: { movement: Movement.ANY_ANGLE } });
  assert.ok(straight.routes[0]?.path?.legs.length);
  const limited = await client.find({ ...acrossYard, maxCost: 0 });
  assert.equal(limited.routes[0]?.outcome, Outcome.COST_LIMIT);
});

test("a world may bring its own data", async (t) => {
  const client = connect(t, [await serve(t)]);
  const { routes } = await client.find({ world: openField(5), starts: [{}], goals: [{ x: 4 }] });
  assert.equal(routes[0]?.path?.steps, 4);
});

test("check judges paths, malformed ones too", async (t) => {
  const client = connect(t, [await serve(t)]);
  const start = { x: 1, y: 5 };
  const east = (count: number): GridPath => new GridPath({ start, moves: [count << 3] });
  const paths = [east(2), east(5), { start, goal: start, steps: 9 }];
  const { verdicts } = await client.check({ world, paths });
  const faults = verdicts.map(({ fault }) => fault);
  assert.deepEqual(faults, [Fault.NONE, Fault.BLOCKED, Fault.MALFORMED]);
});

test("routes and verdicts give paces, which slow a timeline in mud", async (t) => {
  const client = connect(t, [await serve(t)]);
  const start = { x: 0, y: 0 };
  const mud = {
    world: { data: { width: 4, height: 1, cells: Uint8Array.of(0, 0, 7, 0) } },
    agent: { tiles: [{ value: 7, cost: 2 }] },
    paces: true,
  };
  const [route] = (await client.find({ ...mud, starts: [start], goals: [{ x: 3 }] })).routes;
  assert.ok(route?.path);
  assert.deepEqual(route.paces, [1, 100, 1, 200, 1, 100]);
  const { verdicts } = await client.check({ ...mud, paths: [route.path] });
  assert.deepEqual(verdicts[0]?.paces, route.paces);

  const timeline = new Timeline();
  timeline.place(0, start, 5000);
  timeline.follow(0, timeline.order(0).ticket, route.path, route.paces);
  assert.equal(timeline.arrivalTime, 200 + 400 + 200);
});

test("reach lists cells and costs", async (t) => {
  const client = connect(t, [await serve(t)]);
  const { cells, costs } = await client.reach({ world, start: { x: 15, y: 0 }, maxCost: 1 });
  assert.deepEqual(
    [cells.slice(0, 2), costs],
    [
      [15, 0],
      [0, 1, 1],
    ],
  );
});

test("sight is stopped by a wall", async (t) => {
  const client = connect(t, [await serve(t)]);
  const targets = [3, 6].map((x) => ({ x, y: 5 }));
  const { visible } = await client.sight({ world, eye: { x: 1, y: 5 }, targets });
  assert.deepEqual(visible, [true, false]);
});

test("reach gives a flow field toward a cell", async (t) => {
  const client = connect(t, [await serve(t)]);
  const request = { world: openField(3), start: { x: 2, y: 0 }, maxCost: 9 };
  const { directions } = await client.reach({ ...request, toward: true, directions: true });
  assert.deepEqual([...directions], [8, 0, 0]);
});

test("a view sees the clear cells that sight does, and nothing outside itself", async (t) => {
  const client = connect(t, [await serve(t)]);
  const eye = { x: 3, y: 5 };
  const view = await client.view({ world, eye, radius: 2 });
  const { cells } = await client.pick({ world, within: { ...eye, range: 2 }, count: 25 });
  const { visible } = await client.sight({ world, eye, targets: cells });
  assert.deepEqual(new Set(visible), new Set([true, false]));
  assert.deepEqual(cells.map(view.sees), visible);
  const outside = [view.x - 1, view.x + view.width, 2.5, NaN].map((x) => ({ x, y: 5 }));
  assert.deepEqual(outside.filter(view.sees), []);
});

test("pick takes a seed of either type, or a cell and a cost limit", async (t) => {
  const client = connect(t, [await serve(t)]);
  const seeded = async (seed: number | bigint) =>
    (await client.pick({ world, count: 9, seed })).cells;
  assert.deepEqual(await seeded(7), await seeded(7n));
  assert.notDeepEqual(await seeded(7), await seeded(2n ** 64n - 1n));
  const near = { start: { x: 0, y: 0 }, maxCost: 2, closestTo: { x: 8, y: 0 }, paths: true };
  const { cells, routes } = await client.pick({ world: openField(9), ...near });
  assert.deepEqual(cells, [{ x: 2, y: 0 }]);
  assert.deepEqual(routes[0]?.path, new GridPath({ start: near.start, moves: [2 << 3] }));
});

test("travel gives each stage's path and link", async (t) => {
  const client = connect(t, [await serve(t)]);
  const start = { x: 0, y: 0 };
  const links = [{ name: "well", map: "yard", x: 1, toMap: "village/cellar", to: { x: 2, y: 2 } }];
  const ends = { fromMap: "yard", start, toMap: "village/cellar", goal: { x: 2, y: 2 } };
  const { stages, cost } = await client.travel({ ...ends, links });
  assert.deepEqual([cost, ...stages.map(({ link }) => link?.name)], [1, "well", undefined]);
  assert.deepEqual(stages[0]?.route.path, new GridPath({ start, moves: [1 << 3] }));
  const shut = await client.travel({ ...ends, links, closed: ["well"] });
  assert.deepEqual([shut.outcome, shut.stages], [Outcome.UNREACHABLE, []]);
});

test("timelines go into a plan, and a course's walks come back into one", async (t) => {
  const client = connect(t, [await serve(t)]);
  const [timeline, other] = [new Timeline(), new Timeline()];
  timeline.place(0, { x: 0, y: 0 }, 5000);
  other.place(0, { x: 4, y: 0 }, 5000);
  const members = [{ timeline, goal: { x: 4, y: 0 }, speed: 5000 }];
  const { courses } = await client.plan({
    world: openField(5),
    time: 50,
    members,
    others: [other],
  });
  assert.equal(courses[0]?.ending, Ending.NEAR);
  for (const walk of courses[0].walks) timeline.add(50, walk);
  assert.deepEqual([timeline.arrivalTime, timeline.at(650)?.cell], [650, { x: 3, y: 0 }]);
});

test("a MapInfo of hexagons places cells as it comes", async (t) => {
  const client = connect(t, [await serve(t)]);
  const info = await client.putMap({ data: { ...openField(2).data, grid: Grid.HEX_ODD_COLUMNS } });
  const point = toWorld({ x: CELL_SIZE, y: 0 }, info);
  assert.deepEqual([point.x, point.y, toCell(point, info)], [1.5, 1, { x: 1, y: 0 }]);
});

test("getMap and putMap agree on an edited map", async (t) => {
  const client = connect(t, [await serve(t)]);
  const edited = { ...world, patches: [{ x: 1, y: 0, tile: 1 }] };
  const { data } = await client.getMap({ world: edited });
  assert.ok(data);
  assert.deepEqual([...data.cells.subarray(0, 3)], [0, 1, 0]);
  assert.equal((await client.putMap({ data })).hash, (await client.putMap({ edited })).hash);
});

test("info lists maps and limits", async (t) => {
  const client = connect(t, [await serve(t)]);
  const { maps, limits } = await client.info({ listMaps: true });
  assert.equal(maps.find(({ name }) => name === "yard")?.width, 16);
  assert.equal(limits.find(({ name }) => name === "goals")?.value, 256n);
});

test("bad arguments fail at once", async (t) => {
  const client = connect(t, [{ address: "no port" }]);
  await assert.rejects(client.info(), /HOST:PORT/);
  await assert.rejects(client.info({}, { timeoutMs: 0 }), RangeError);
  await assert.rejects(client.find({ starts: [{ x: 0.5 }] }), /int32/);
  await assert.rejects(client.info({}, { timeoutMs: 2 ** 32 }), RangeError);
  await assert.rejects(client.pick({ seed: 1, closestTo: { x: 0, y: 0 } as never }), /not both/);
  await assert.rejects(client.plan({ time: 0.5, members: [] }), { kind: "invalid" });
  assert.throws(() => new Client([]), RangeError);
  assert.throws(() => new Client("no port", { mapMemoryBytes: -1 }), RangeError);
});
