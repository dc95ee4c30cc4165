// Maps that the client put, and the server has dropped.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { type ClientOptions, ErrorCode } from "octway/client";

import { type Asked, mock } from "./mock.js";
import { connect, openField } from "./server.js";

const unknownVersion = { code: ErrorCode.UNKNOWN_VERSION };
const stored = (put: Asked, hash: string): void => put.reply({ case: "putMap", value: { hash } });
const answer = (asked: Asked): void => asked.reply({ case: "sight", value: { visible: [true] } });

async function setUp(t: TestContext, options?: ClientOptions) {
  const server = await mock(t);
  const client = connect(t, [server], options);
  return {
    server,
    look: (mapHash: string, timeoutMs?: number) => {
      return client.sight({ world: { mapHash } }, { timeoutMs });
    },
    refuse: async () => (await server.next("sight")).fail(ErrorCode.UNKNOWN_VERSION),
    put: async (hash: string, request: Parameters<typeof client.putMap>[0] = openField(1000)) => {
      const info = client.putMap(request);
      const asked = await server.next("putMap");
      stored(asked, hash);
      await info;
      return asked.request.operation;
    },
  };
}

test("a map is put again once for all, even for a refusal that comes late", async (t) => {
  const { server, look, refuse, put } = await setUp(t);
  const original = await put("a");
  const replies = Promise.all([look("a"), look("a"), look("a")]);
  await refuse();
  await refuse();
  const late = await server.next("sight");
  const again = await server.next("putMap");
  assert.deepEqual(again.request.operation, original);
  stored(again, "a");
  answer(await server.next("sight"));
  answer(await server.next("sight"));
  late.fail(ErrorCode.UNKNOWN_VERSION);
  answer(await server.next("sight"));
  assert.deepEqual((await replies).flatMap(({ visible }) => visible), [true, true, true]);
});

for (const [name, answerPut, code, message] of [
  ["fails", (put: Asked) => put.fail(ErrorCode.TOO_BIG), ErrorCode.TOO_BIG, /says no/],
  ["gives another hash", (put: Asked) => stored(put, "b"), ErrorCode.UNKNOWN_VERSION, /now b/],
] as const) {
  test(`the requests fail if the put ${name}`, async (t) => {
    const { server, look, refuse, put } = await setUp(t);
    await put("a");
    const failed = assert.rejects(look("a"), { code, message });
    await refuse();
    answerPut(await server.next("putMap"));
    await failed;
  });
}

test("a request keeps its timeout while the map is put", async (t) => {
  const { look, refuse, put } = await setUp(t);
  await put("a");
  await Promise.all([assert.rejects(look("a", 300), { code: ErrorCode.DEADLINE }), refuse()]);
});

test("an edit that changes nothing does not displace its map", async (t) => {
  const { server, look, refuse, put } = await setUp(t);
  const original = await put("a");
  await put("a", { edited: { mapHash: "a" } });
  look("a").catch(() => undefined);
  await refuse();
  assert.deepEqual((await server.next("putMap")).request.operation, original);
});

test("an edit that leads back to a map that was never put is not kept", async (t) => {
  const { server, look, refuse, put } = await setUp(t);
  await put("shut", { edited: { mapHash: "served" } });
  await put("served", { edited: { mapHash: "shut" } });
  const failed = assert.rejects(look("shut"), unknownVersion);
  await refuse();
  (await server.next("putMap")).fail(ErrorCode.UNKNOWN_VERSION);
  await Promise.race([failed, server.next("putMap").then(() => assert.fail("it was kept"))]);
});

test("the least recently used map is forgotten first", async (t) => {
  const { server, look, refuse, put } = await setUp(t, { mapMemoryBytes: 2500 });
  await put("a");
  await put("b");
  await Promise.all([look("a"), server.next("sight").then(answer)]);
  await put("c");
  await put("too large to keep", openField(3000));
  await Promise.all([assert.rejects(look("b"), unknownVersion), refuse()]);

  const reply = look("a");
  await refuse();
  stored(await server.next("putMap"), "a");
  answer(await server.next("sight"));
  assert.deepEqual((await reply).visible, [true]);
});
