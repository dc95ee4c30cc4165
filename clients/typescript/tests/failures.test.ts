// The table in docs/clients.md, maps aside.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { ErrorCode, type Transport } from "octway/client";

import { Backoff } from "../dist/client/backoff.js";
import { frame, FrameReader } from "../dist/client/frames.js";
import { tcp } from "../dist/client/tcp.js";
import { type Asked, mock } from "./mock.js";
import { connect, openField, PATIENCE_MS } from "./server.js";

const spare = (t: TestContext) => mock(t, (asked) => asked.version("spare"));

const faults: Record<string, (asked: Asked) => void> = {
  "a lost connection": ({ socket }) => socket.destroy(),
  "bytes that are not protobuf": ({ socket }) => socket.write(frame(Uint8Array.of(255))),
  "a frame of over 128 MiB": ({ socket }) => socket.write(Uint8Array.of(8, 0, 0, 1)),
  "another operation's result": (asked) => asked.reply({ case: "find", value: {} }),
  "an id that was never sent": (asked) => asked.reply({ case: "info", value: {} }, 999),
  "OVERLOADED with no id": (asked) => asked.fail(ErrorCode.OVERLOADED, 0),
};
for (const [name, fault] of Object.entries(faults)) {
  test(`after ${name}, requests go to the next address`, async (t) => {
    const client = connect(t, [await mock(t, fault), await spare(t)]);
    const replies = await Promise.all([client.info(), client.info()]);
    assert.deepEqual(replies.map(({ version }) => version), ["spare", "spare"]);
  });
}

test("a connection that does not open is given up", async (t) => {
  let givenUp = false;
  const transport: Transport = (address, events) =>
    address === "stuck"
      ? { send: () => assert.fail("it is not open"), close: () => (givenUp = true) }
      : tcp(address, events);
  const client = connect(t, [{ address: "stuck" }, await spare(t)], { transport });
  assert.equal((await client.info()).version, "spare");
  assert.ok(givenUp);
});

for (const token of ["", "sesame"]) {
  test(`a link that throws at ${token ? "Auth" : "a request"} counts as lost`, async (t) => {
    const snap = (): never => assert.fail("the link snapped");
    const transport: Transport = (address, events) => {
      if (address !== "brittle") return tcp(address, events);
      queueMicrotask(() => events.opened());
      return { send: snap, close: snap };
    };
    const server = await mock(t, (asked) => {
      if (asked.request.operation.case === "auth") asked.reply({ case: "auth", value: {} });
      else asked.version("spare");
    });
    const client = connect(t, [{ address: "brittle" }, server], { transport, token });
    const replies = await Promise.all([client.info(), client.info()]);
    assert.deepEqual(replies.map(({ version }) => version), ["spare", "spare"]);
  });
}

test("an address that can never work does not shut out the others", async (t) => {
  const client = connect(t, [{ address: "no port" }, await spare(t)]);
  await assert.rejects(client.info(), /HOST:PORT/);
  assert.equal((await client.info()).version, "spare");
});

test("OVERLOADED is resent with less time, and the connection stays", async (t) => {
  const server = await mock(t);
  const client = connect(t, [server]);
  const replies = Promise.all([client.info(), client.info()]);
  const [due, refused] = [await server.next("info"), await server.next("info")];
  refused.fail(ErrorCode.OVERLOADED);
  const again = await server.next("info");
  assert.equal(again.socket, refused.socket);
  assert.ok(again.request.timeoutMs < refused.request.timeoutMs);
  assert.ok(refused.request.timeoutMs <= PATIENCE_MS);
  again.version("again");
  due.version("due");
  assert.deepEqual((await replies).map(({ version }) => version), ["due", "again"]);
});

for (const hasId of [true, false]) {
  test(`DRAINING ${hasId ? "with" : "without"} an id retires the connection`, async (t) => {
    const server = await mock(t);
    const client = connect(t, [server]);
    const [dueReply, otherReply] = [client.info(), client.info()];
    const [due, other] = [await server.next("info"), await server.next("info")];
    other.fail(ErrorCode.DRAINING, hasId ? other.request.id : 0);
    (hasId ? await server.next("info") : other).version("other");
    await otherReply;

    const laterReply = client.info();
    const later = await server.next("info");
    assert.notEqual(later.socket, due.socket);
    later.version("later");
    await laterReply;
    due.version("due");
    assert.equal((await dueReply).version, "due");
    await due.closed();
  });
}

test("TOO_BIG with no id fails the largest request", async (t) => {
  const server = await mock(t);
  const client = connect(t, [server, await spare(t)]);
  const small = client.info();
  const large = assert.rejects(client.putMap(openField(99)), { code: ErrorCode.TOO_BIG });
  await server.next("info");
  (await server.next("putMap")).fail(ErrorCode.TOO_BIG, 0);
  await large;
  assert.equal((await small).version, "spare");
});

test("the token goes first on each connection", async (t) => {
  const tokens = new Map<unknown, string>();
  let dropped = false;
  const server = await mock(t, (asked) => {
    const { operation } = asked.request;
    if (operation.case === "auth") {
      tokens.set(asked.socket, operation.value.token);
      asked.reply({ case: "auth", value: {} });
    } else if (dropped) {
      asked.version(tokens.get(asked.socket) ?? "none");
    } else {
      dropped = true;
      asked.socket.destroy();
    }
  });
  assert.equal((await connect(t, [server], { token: "sesame" }).info()).version, "sesame");
  assert.ok(tokens.size >= 2);
});

for (const code of [ErrorCode.DENIED, ErrorCode.UNSUPPORTED]) {
  test(`${ErrorCode[code]} for the token fails the requests as DENIED`, async (t) => {
    const server = await mock(t, (asked) => {
      asked.fail(code);
      asked.socket.end();
    });
    const client = connect(t, [server], { token: "wrong" });
    const denied = () => assert.rejects(client.info(), { code: ErrorCode.DENIED, message: /no$/ });
    await Promise.all([denied(), denied()]);
    await denied();
  });
}

test("any other error fails its request, with no second attempt", async (t) => {
  for (const code of [ErrorCode.INTERNAL, ErrorCode.DEADLINE]) {
    const client = connect(t, [await mock(t, (asked) => asked.fail(code)), await spare(t)]);
    await assert.rejects(client.info(), { code, message: "the mock says no" });
  }
});

test("DEADLINE names the last cause when no address takes the request", async (t) => {
  const transport: Transport = (_, events) => {
    queueMicrotask(() => events.closed("the cable is cut"));
    return { send: () => assert.fail("it is not open"), close: () => undefined };
  };
  const client = connect(t, [{ address: "far" }], { transport, timeoutMs: 200 });
  await assert.rejects(client.info(), { code: ErrorCode.DEADLINE, message: /far: the cable/ });
});

/** A client whose connection is open, so that its next request is sent at once. */
async function warmedUp(t: TestContext) {
  const server = await mock(t);
  const client = connect(t, [server]);
  const reply = client.info();
  (await server.next("info")).version("warm");
  await reply;
  return { server, client };
}

test("a request that times out in silence loses the connection", async (t) => {
  const { server, client } = await warmedUp(t);
  const expected = { code: ErrorCode.DEADLINE, message: /did not answer/ };
  await assert.rejects(client.info({}, { timeoutMs: 500 }), expected);
  await (await server.next("info")).closed();
});

test("a request that times out among answers leaves the connection be", async (t) => {
  const { server, client } = await warmedUp(t);
  const timedOut = assert.rejects(client.info({}, { timeoutMs: 2000 }), /did not answer/);
  const answered = client.info();
  const slow = await server.next("info");
  (await server.next("info")).version("prompt");
  await Promise.all([answered, timedOut]);

  slow.version("late");
  const reply = client.info();
  const next = await server.next("info");
  assert.equal(next.socket, slow.socket);
  next.version("next");
  assert.equal((await reply).version, "next");
});

test("requests wait while the server does not read, and go when it does", async (t) => {
  const server = await mock(t);
  let sent = 0;
  const transport: Transport = (address, events) => {
    const link = tcp(address, events);
    const send = (bytes: Uint8Array): void => {
      sent++;
      link.send(bytes);
    };
    return { ...link, send };
  };
  const client = connect(t, [server], { transport });
  const opening = client.info();
  (await server.next("info")).version("");
  await opening;

  const large = { world: { map: "m".repeat(2 ** 20) } };
  const replies = Array.from({ length: 8 }, () => client.find(large));
  assert.equal(sent, 2);
  const asked = [];
  while (asked.length < replies.length) asked.push(await server.next("find"));
  for (const one of asked) one.reply({ case: "find", value: {} });
  await Promise.all(replies);
});

test("a path in a reply is checked", async (t) => {
  const routes = [{ path: { start: { x: 1 }, moves: [8], steps: 1 } }];
  const server = await mock(t, (asked) => asked.reply({ case: "find", value: { routes } }));
  await assert.rejects(connect(t, [server]).find({}), { kind: "malformed", message: /goal/ });
});

test("closing fails the requests that are due, and later ones", async (t) => {
  const { client } = await warmedUp(t);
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
