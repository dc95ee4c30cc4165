// Record, Snapshot and Watch: against the real recorder, and a mock for what it never does.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Walk } from "octway";
import { ErrorCode, eventInForce, type EventPage, ServiceError, type UnitEvent } from "octway/client";

import { mock } from "./mock.js";
import { connect, observe, PATIENCE_MS, scratchFile } from "./server.js";

const match = "duel";

function walking(unit: string, sequence = 1, startTime = 0): UnitEvent {
  const path = { start: { x: 1, y: 5 }, moves: [3 << 3] };
  const walk = new Walk({ path, sequence, startTime, speed: 5000 });
  return { unit, walk, map: "yard", mapHash: "0".repeat(32) };
}

function crowd(length: number): UnitEvent[] {
  return Array.from({ length }, (_, index) => walking(String(index).padStart(4, "0")));
}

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
  const events = crowd(1100);
  await client.record({ match, events });
  const first = await client.snapshot({ match });
  const second = await client.snapshot({ match, afterUnit: first.events.at(-1)?.unit });
  assert.deepEqual([first.more, second.more], [true, false]);
  assert.deepEqual([...first.events, ...second.events], events);
});

test("a record wakes a watch", async (t) => {
  const client = connect(t, [await observe(t)]);
  await client.record({ match, events: [walking("elf")] });
  const watch = client.watch({ match, after: (await client.watch({ match })).cursor });
  assert.ok((await client.info()).recorder); // so the watch has arrived
  await client.record({ match, events: [walking("orc")] });
  assert.deepEqual((await watch).events, [walking("orc")]);
});

test("a watch times out with an empty page", { timeout: PATIENCE_MS }, async (t) => {
  const client = connect(t, [await observe(t)]);
  await client.record({ match, events: [walking("orc")] });
  const { cursor } = await client.watch({ match });
  let page;
  while (!page) {
    try {
      page = await client.watch({ match, after: cursor }, { timeoutMs: 100 });
    } catch (error) {
      // A busy machine may overrun the grace.
      assert.ok(error instanceof ServiceError && error.code === ErrorCode.DEADLINE);
    }
  }
  assert.deepEqual([page.events, page.cursor], [[], cursor]);
});

test("a watch whose time ends before it is resent is DEADLINE", async (t) => {
  const server = await mock(t, (asked) => asked.socket.destroy());
  const watch = connect(t, [server]).watch({ match }, { timeoutMs: 100 });
  await assert.rejects(watch, { code: ErrorCode.DEADLINE });
});

test("a departure comes into force, and leaves the snapshot", async (t) => {
  const client = connect(t, [await observe(t)]);
  const orc = [walking("orc", 1, 100), { unit: "orc", departure: { sequence: 2, startTime: 500 } }];
  const elf = { unit: "elf", departure: { sequence: 0, startTime: 0 } };
  await client.record({ match, events: [...orc, elf] });
  assert.deepEqual((await client.watch({ match })).events, [...orc, elf]);
  assert.deepEqual([99, 499, 500].map((time) => eventInForce(orc, time)), [undefined, ...orc]);
  assert.equal(eventInForce([...orc].reverse(), 500), orc[1]);
  assert.deepEqual((await client.snapshot({ match, time: 500 })).events, []);
});

test("a repeat is ignored, and a conflict refuses its whole request", async (t) => {
  const client = connect(t, [await observe(t)]);
  const events = [walking("orc")];
  await client.record({ match, events });
  await client.record({ match, events });
  const conflict = client.record({ match, events: [walking("elf"), walking("orc", 1, 9)] });
  await assert.rejects(conflict, { code: ErrorCode.BAD_REQUEST, message: /orc/ });
  assert.deepEqual((await client.watch({ match })).events, events);
});

test("SIGKILL under pipelined records loses and doubles nothing", async (t) => {
  const file = await scratchFile();
  const recorder = await observe(t, file);
  const client = connect(t, [recorder]);
  const events = crowd(1000);
  const unsent = events.values();
  const record = async (): Promise<void> => {
    for (const event of unsent) {
      const recorded = client.record({ match, events: [event] });
      if (event === events[300]) {
        await recorder.stop("SIGKILL");
        await observe(t, file, recorder.address);
      }
      await recorded;
    }
  };
  await Promise.all(Array.from({ length: 100 }, record));

  const seen = [];
  let page: EventPage | undefined;
  do {
    page = await client.watch({ match, after: page?.cursor });
    seen.push(...page.events);
  } while (page.more);
  assert.deepEqual(seen.sort((a, b) => a.unit.localeCompare(b.unit)), events);
});

test("a bad walk in a reply fails its request", async (t) => {
  for (const [walk, kind] of [
    [{ path: { steps: 1 } }, "malformed"],
    [{ path: {}, diagonal: 1 }, "malformed"],
    [{ startTime: 2n ** 53n }, "too-large"],
  ] as const) {
    const value = { events: [{ unit: "orc", walk }] };
    const server = await mock(t, (asked) => asked.reply({ case: "watch", value }));
    await assert.rejects(connect(t, [server]).watch({ match }), { name: "PathError", kind });
  }
});

test("a cursor or a clock that a number would round fails its request", async (t) => {
  for (const value of [{ cursor: 2n ** 53n + 1n }, { now: 2n ** 53n + 1n }]) {
    const server = await mock(t, (asked) => asked.reply({ case: "watch", value }));
    await assert.rejects(connect(t, [server]).watch({ match }), { kind: "too-large" });
  }
});
