// The fields of each of a recorder's operations, against the real one.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventInForce } from "octway/client";

import { connect, observe, walking } from "./server.js";

const match = "duel";

test("a snapshot is of the latest time, or of one that may be 0", async (t) => {
  const client = connect(t, [await observe(t)]);
  const now = Number.MAX_SAFE_INTEGER;
  const [first, second] = [walking("orc"), walking("orc", 2, now - 1)];
  await client.record({ match, events: [second, first], now, ticksPerSecond: 60 });
  const page = await client.snapshot({ match });
  assert.deepEqual([page.events, page.now, page.ticksPerSecond], [[second], now, 60]);
  assert.deepEqual((await client.snapshot({ match, time: 0 })).events, [first]);
  assert.deepEqual((await client.snapshot({ match, time: 0, until: now })).events, [first, second]);
  await assert.rejects(client.snapshot({ match, time: 0.5 }), { kind: "invalid" });
});

test("a snapshot comes in pages", async (t) => {
  const client = connect(t, [await observe(t)]);
  const events = Array.from({ length: 1100 }, (_, i) => walking(String(i).padStart(4, "0")));
  await client.record({ match, events });
  const first = await client.snapshot({ match });
  const second = await client.snapshot({ match, afterUnit: first.events.at(-1)?.unit });
  assert.deepEqual([first.more, second.more], [true, false]);
  assert.deepEqual([...first.events, ...second.events], events);
});

test("a departure comes into force, and leaves the snapshot", async (t) => {
  const client = connect(t, [await observe(t)]);
  const orc = [walking("orc", 1, 100), { unit: "orc", departure: { sequence: 2, startTime: 500 } }];
  const elf = { unit: "elf", departure: { sequence: 0, startTime: 0 } };
  await client.record({ match, events: [...orc, elf] });
  assert.deepEqual((await client.watch({ match })).events, [...orc, elf]);
  assert.deepEqual(
    [99, 499, 500].map((time) => eventInForce(orc, time)),
    [undefined, ...orc],
  );
  assert.equal(eventInForce([...orc].reverse(), 500), orc[1]);
  assert.deepEqual((await client.snapshot({ match, time: 500 })).events, []);
});

test("matches are listed after a name, with plain numbers", async (t) => {
  const client = connect(t, [await observe(t)]);
  await client.record({ match, events: [walking("orc")] });
  await client.record({
    match: "siege",
    events: [walking("orc", 1, 4)],
    now: 9,
    ticksPerSecond: 60,
  });
  const { matches, more } = await client.listMatches({ afterMatch: match });
  const recordedAt = matches[0]?.recordedAt;
  const siege = { name: "siege", events: 1, firstTime: 4, lastTime: 9, ticksPerSecond: 60 };
  assert.deepEqual(
    [matches, more, typeof recordedAt],
    [[{ ...siege, recordedAt }], false, "number"],
  );
});
