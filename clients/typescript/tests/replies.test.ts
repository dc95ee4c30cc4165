// Bad replies, and maps put again, where the shared tests do not look.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { type Client, ErrorCode } from "octway/client";

import type { Request } from "../dist/generated/octway/v1/service_pb.js";
import { type Answer, refusal, scripted } from "./scripted.js";
import { connect, openField } from "./server.js";

function answeredBy(t: TestContext, answer: (request: Request) => Answer): Client {
  return connect(t, [{ address: "script" }], { transport: scripted(answer) });
}

test("a number that would be rounded fails its request", async (t) => {
  const big = 2n ** 53n + 1n;
  const events = [{ unit: "orc", walk: { startTime: big } }];
  for (const value of [{ cursor: big }, { now: big }, { events }]) {
    const client = answeredBy(t, () => ({ result: { case: "watch", value } }));
    await assert.rejects(client.watch({ match: "duel" }), { name: "PathError", kind: "too-large" });
  }
});

test("a reply whose parts disagree is INTERNAL", async (t) => {
  const cases: [Answer["result"], (client: Client) => Promise<unknown>, RegExp][] = [
    [{ case: "view", value: { width: 3, height: 3 } }, (c) => c.view({}), /0 bytes.*not 2/],
    [{ case: "reach", value: { costs: [0] } }, (c) => c.reach({}), /0 coordinates/],
    [{ case: "pick", value: { cells: [{}] } }, (c) => c.pick({ paths: true }), /0 routes/],
    [{ case: "travel", value: { stages: [{}] } }, (c) => c.travel({}), /no path/],
  ];
  for (const [result, call, message] of cases) {
    const client = answeredBy(t, () => ({ result }));
    await assert.rejects(call(client), { code: ErrorCode.INTERNAL, message });
  }
});

test("a travel has only the map that it lacks put again, for the newest 64 agents", async (t) => {
  const puts: unknown[] = [];
  let isLacking = false;
  const client = answeredBy(t, ({ operation: { case: name, value }, tag }) => {
    if (name !== "putMap") {
      if (isLacking) return refusal(ErrorCode.UNKNOWN_VERSION, 'it does not hold "w2"');
      return { result: { case: "travel", value: {} } };
    }
    const hash = `w${value.source.case === "data" ? value.source.value.width : 0}`;
    puts.push([hash, value.index.map(({ size }) => size), value.replaces, tag]);
    isLacking = false;
    return { result: { case: "putMap", value: { hash } } };
  });
  const sizes = Array.from({ length: 64 }, (_, i) => i + 1);
  await client.putMap(openField(1));
  await client.putMap({ ...openField(2), index: sizes.map((size) => ({ size })) });
  const index = [{ size: 99 }, { size: 1 }];
  await client.putMap({ ...openField(2), index, replaces: "old" }, { tag: "cave" });
  isLacking = true;
  await client.travel({ worlds: [{ mapHash: "w1" }, { mapHash: "w2" }] });
  assert.deepEqual(puts.slice(2), [
    ["w2", [99, 1], "old", "cave"],
    ["w2", [99, ...sizes.slice(0, 63)], "", ""],
  ]);
});
