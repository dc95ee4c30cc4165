// What the shared tests leave out of the outbox: its clock, its callback, and closing it.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { Walk } from "octway";
import { type DroppedEvents, ErrorCode, Outbox, type OutboxOptions } from "octway/client";

import { refusal, scripted } from "./scripted.js";
import { connect, observe, PATIENCE_MS, walking } from "./server.js";

const match = "duel";

function open(t: TestContext, address: string, options?: OutboxOptions) {
  const drops: DroppedEvents[] = [];
  const onDrop = (dropped: DroppedEvents) => drops.push(dropped);
  const outbox = new Outbox(address, { timeoutMs: PATIENCE_MS, onDrop, ...options });
  t.after(() => outbox.close());
  return { outbox, drops };
}

test("the latest clock is stored, with events or alone", async (t) => {
  const recorder = await observe(t);
  const { outbox } = open(t, recorder.address);
  const events = [walking("orc"), { unit: "elf", departure: { sequence: 1, startTime: 5 } }];
  outbox.add({ match, events, now: 10, ticksPerSecond: 60 });
  assert.ok(await outbox.flush());
  outbox.add({ match, now: 30, ticksPerSecond: 60 });
  outbox.add({ match, now: 20 });
  assert.ok(await outbox.flush());
  const page = await connect(t, [recorder]).watch({ match });
  assert.deepEqual([page.events, page.now, page.ticksPerSecond], [events, 30, 60]);
});

test("onDrop is given a refused event and why, and the clock goes on without it", async (t) => {
  const recorder = await observe(t);
  const { outbox, drops } = open(t, recorder.address);
  const conflict = walking("orc", 1, 9);
  outbox.add({ match, events: [walking("orc")] });
  await outbox.flush();
  outbox.add({ match, events: [conflict], now: 70 });
  await outbox.flush();
  const told = drops.map(({ error, ...dropped }) => ({ ...dropped, code: error.code }));
  assert.deepEqual(told, [{ match, events: [conflict], code: ErrorCode.BAD_REQUEST }]);
  assert.equal((await connect(t, [recorder]).watch({ match })).now, 70);
});

test("an outage is told by failure and by a full outbox, and ends", async (t) => {
  let isDown = true;
  const transport = scripted(() => {
    return isDown
      ? refusal(ErrorCode.INTERNAL, "no disk")
      : { result: { case: "record", value: {} } };
  });
  const { outbox, drops } = open(t, "script", { transport, capacityBytes: 2000 });
  assert.ok(outbox.add({ match, events: [walking("orc")] }));
  while (!outbox.failure) assert.equal(await outbox.flush(1), false);
  assert.equal(outbox.add({ match: "siege", events: [walking("elf")] }), false);
  isDown = false;
  assert.ok(await outbox.flush());
  assert.match(String(drops[0]?.error), /no room within its 2000 bytes; no disk/);
  assert.deepEqual([outbox.stored, outbox.dropped, outbox.failure], [1, 1, undefined]);
});

test("a request is kept within 1,024 events and 512 KiB", async (t) => {
  const counts: number[] = [];
  const transport = scripted(({ operation }) => {
    if (operation.case === "record") counts.push(operation.value.events.length);
    return { result: { case: "record", value: {} } };
  });
  const { outbox } = open(t, "script", { transport });
  for (let i = 0; i < 1030; i++) outbox.add({ match, events: [walking("orc", i)] });
  outbox.add({ match, events: [walking("o".repeat(600_000)), walking("elf")] });
  await outbox.flush();
  assert.deepEqual(counts, [1024, 6, 1, 1]);
});

test("events are sent as they were encoded, and never decoded on the way", async (t) => {
  const { outbox } = open(t, (await observe(t)).address);
  outbox.add({ match, events: [walking("orc"), walking("elf")] });
  const decode = t.mock.method(Walk, "decode");
  await outbox.flush();
  assert.deepEqual([outbox.stored, decode.mock.callCount()], [2, 0]);
});

test("a bad argument adds nothing, and closing ends a flush", async (t) => {
  const transport = scripted(() => refusal(ErrorCode.INTERNAL));
  const { outbox } = open(t, "script", { transport });
  const events = [walking("orc")];
  assert.throws(() => outbox.add({ match, events, now: 0.5 }), { kind: "invalid" });
  assert.throws(() => outbox.add({ match, events, ticksPerSecond: -1 }), /ticksPerSecond/);
  assert.throws(() => outbox.add({ match: 7 as never, events }), TypeError);
  const { walk } = walking("orc");
  for (const notEvent of [walk, { walk }, { unit: "orc" }, { unit: "orc", walk: walk?.encode() }]) {
    assert.throws(() => outbox.add({ match, events: [notEvent as never] }), /an event is/);
  }
  assert.throws(() => new Outbox("script", { timeoutMs: 0 }), RangeError);
  assert.throws(() => new Outbox("script", { capacityBytes: NaN }), RangeError);
  await assert.rejects(outbox.flush(-1), RangeError);
  outbox.add({ match, events });
  const flushed = outbox.flush();
  outbox.close();
  assert.deepEqual([await flushed, await outbox.flush(), outbox.waiting], [false, false, 1]);
  assert.throws(() => outbox.add({ match }), /closed/);
});
