// Transports, closing, and the faults of a connection that the shared tests leave out.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ErrorCode, type Transport } from "octway/client";

import { Backoff } from "../dist/client/backoff.js";
import { frame, FrameReader } from "../dist/client/frames.js";
import { type Answer, refusal, scripted } from "./scripted.js";
import { connect, serve } from "./server.js";

const addresses = [{ address: "faulty" }, { address: "spare" }];
const sound = scripted(({ operation }, address): Answer => {
  if (operation.case === "auth") return { result: { case: "auth", value: {} } };
  return { result: { case: "info", value: { version: address } } };
});

const snap = (): never => assert.fail("the link snapped");
const brittle: Transport = (_, events) => {
  queueMicrotask(() => events.opened());
  return { send: snap, close: snap };
};
const always = (answer: Answer): Transport => scripted(() => answer);

const faults: [name: string, faulty: Transport, token?: string][] = [
  ["a link that throws at a request", brittle],
  ["a link that throws at Auth", brittle, "sesame"],
  ["another operation's result", always({ result: { case: "find", value: {} } })],
  ["an id that was never sent", always({ id: 999, result: { case: "info", value: {} } })],
  ["OVERLOADED with no id", always({ ...refusal(ErrorCode.OVERLOADED), id: 0 })],
];
for (const [name, faulty, token] of faults) {
  test(`after ${name}, requests go to the next address`, async (t) => {
    const transport: Transport = (address, events) => {
      return (address === "faulty" ? faulty : sound)(address, events);
    };
    const client = connect(t, addresses, { transport, token });
    const replies = await Promise.all([client.info(), client.info()]);
    for (const { version } of replies) assert.equal(version, "spare");
  });
}

test("an address that can never work does not shut out the others", async (t) => {
  const client = connect(t, [{ address: "no port" }, await serve(t)]);
  await assert.rejects(client.info(), /HOST:PORT/);
  assert.ok((await client.info()).version);
});

test("UNSUPPORTED for the token fails the requests as DENIED", async (t) => {
  const transport = always(refusal(ErrorCode.UNSUPPORTED));
  const client = connect(t, addresses, { transport, token: "sesame" });
  await assert.rejects(client.info(), { code: ErrorCode.DENIED, message: "the script says no" });
});

test("closing fails the requests that are due, and later ones", async (t) => {
  const client = connect(t, addresses, { transport: sound });
  await client.info();
  const due = client.info();
  client.close();
  await assert.rejects(due, /closed/);
  await assert.rejects(client.info(), /closed/);
});

test("a rest doubles up to a second, counts a burst once, and is reset", () => {
  const backoff = new Backoff();
  let now = 0;
  const assertRest = (fullMs: number): void => {
    now += 1000;
    backoff.fail(now);
    const { restsUntil } = backoff;
    assert.ok(restsUntil >= now + fullMs / 2 && restsUntil <= now + fullMs);
    backoff.fail(now + 1);
    assert.equal(backoff.restsUntil, restsUntil);
  };
  [10, 20, 40, 80, 160, 320, 640, 1000, 1000].forEach(assertRest);
  backoff.reset();
  assertRest(10);
});

test("frames are read however the stream is cut", () => {
  const messages = [Uint8Array.of(1, 2, 3), Uint8Array.of(), Uint8Array.of(4)];
  const stream = Buffer.concat(messages.map((message) => frame(message)));
  for (let size = 1; size <= stream.length; size++) {
    const reader = new FrameReader();
    const read = [];
    for (let at = 0; at < stream.length; at += size) {
      read.push(...reader.read(stream.subarray(at, at + size)));
    }
    assert.deepEqual(read, messages);
  }
});
