// What the vectors leave out: JavaScript's own inputs, and a timeline's limit.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Clock, Timeline, Walk } from "octway";

const start = { x: 0, y: 1 };
const east = (steps: number) => ({ start, moves: [steps << 3] });

function placed(): Timeline {
  const timeline = new Timeline();
  timeline.place(0, start, 5000);
  return timeline;
}

test("a timeline with no walk is nowhere, and takes no order", () => {
  const timeline = new Timeline();
  assert.deepEqual([timeline.at(0), timeline.drawn(0)], [undefined, undefined]);
  assert.throws(() => timeline.order(0), { kind: "invalid", message: /place the unit first/ });
});

test("a frame does not go over the walks that earlier frames did", (t) => {
  const [server, client] = [placed(), new Timeline()];
  const paces = Array.from({ length: 50 }, () => [1, 100, 1, 200]).flat();
  server.follow(0, server.order(0).ticket, east(100), paces);
  for (const walk of server.takeNews()) client.add(0, walk);
  client.drawn(1e6);
  const at = t.mock.method(Walk.prototype, "at");
  assert.equal(client.drawn(1e6 + 16)?.x, 100e6);
  assert.equal(at.mock.callCount(), 1);
});

test("what is drawn does not depend on the frames before", () => {
  const timeline = placed();
  timeline.follow(0, timeline.order(0).ticket, east(9));
  timeline.add(0, new Walk({ path: { start: { x: 0, y: 3 } }, sequence: 9, startTime: 1000 }));
  assert.notEqual(timeline.drawn(1100)?.y, timeline.at(1100)?.y);
  assert.deepEqual(timeline.drawn(500), { x: 2.5e6, y: 1e6 });
  timeline.drawn(1100);
  timeline.stun(500, 9000);
  assert.deepEqual(timeline.drawn(1100), { x: 2.5e6, y: 1e6 });
});

test("numbers that are not whole are refused, and change nothing", () => {
  const timeline = placed();
  const { ticket } = timeline.order(0);
  const before = timeline.encode(0);
  for (const bad of [0.5, -1, NaN]) {
    const calls = [
      () => new Timeline({ delay: bad }),
      () => new Timeline({ tolerance: bad }),
      () => new Timeline({ diagonal: bad }),
      () => timeline.at(bad),
      () => timeline.place(bad, start, 1),
      () => timeline.place(0, start, bad),
      () => timeline.setSpeed(0, bad),
      () => timeline.stun(0, bad),
      () => timeline.order(bad),
      () => timeline.claim(0, bad, start),
      () => timeline.follow(0, ticket, east(2), [2, bad]),
      () => timeline.cut(ticket, bad, false),
      () => new Clock().add({ sent: bad, received: 9, gameTime: 9 }),
      () => new Clock().time(bad),
    ];
    for (const call of calls) assert.throws(call, { name: "PathError" }, String(call));
  }
  assert.throws(() => timeline.follow(0, ticket, east(2), [2]), /half a pair/);
  assert.deepEqual(timeline.encode(0), before);
  assert.equal(timeline.follow(0, ticket, east(2)), "taken");
});

test("a stun may last for ever", () => {
  const timeline = placed();
  timeline.follow(0, timeline.order(0).ticket, east(2));
  timeline.stun(100, Infinity);
  assert.deepEqual([timeline.at(2 ** 53 - 1)?.x, timeline.arrivalTime], [500_000, undefined]);
});

test("a path may have 4,096 paces and no more", () => {
  const timeline = placed();
  const { ticket } = timeline.order(0);
  const follow = (steps: number) => {
    const paces = Array.from({ length: steps }, (_, i) => [1, 100 + (i % 2)]).flat();
    return timeline.follow(0, ticket, east(steps), paces);
  };
  assert.throws(() => follow(4097), { kind: "too-large" });
  assert.equal(follow(4096), "taken");
  const client = new Timeline();
  client.decode(timeline.encode(0));
  assert.equal(client.at(timeline.arrivalTime ?? 0)?.x, 4096_000_000);
});

test("a walk's bytes, or the path of a route that has none, change nothing", () => {
  const timeline = placed();
  const { ticket } = timeline.order(0);
  const bytes = timeline.encode(0);
  assert.throws(() => timeline.add(0, bytes as never), { kind: "invalid", message: /decode/ });
  assert.throws(() => timeline.follow(0, ticket, undefined as never), { message: /no path/ });
  assert.deepEqual(timeline.encode(0), bytes);
  assert.equal(timeline.follow(0, ticket, east(1)), "taken");
});
