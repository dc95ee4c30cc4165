// tests/vectors/script.py and clock_vectors.py describe the layout of these vectors.

import assert from "node:assert/strict";
import { test } from "node:test";

import { type Cell, Clock, GridPath, type PathErrorKind, Timeline, Walk } from "octway";

import { cellOf, fromHex, type Pair, readVectors, toHex } from "./vectors.js";

/** Every field that some call is given. The rest of its fields are what it gives. */
type Call = { call: string; error?: PathErrorKind; paces: number[] } & Record<
  "now" | "time" | "speed" | "duration" | "began" | "ticket" | "steps" | "corner",
  number
> &
  Record<"local" | "sent" | "received" | "game_time", number> &
  Record<"cell" | "start", Pair> &
  Record<"path" | "walk" | "bytes", string>;

interface Script {
  name: string;
  calls: Call[];
}

const vectors = readVectors("timelines") as {
  timelines: (Script & { delay: number; tolerance: number; diagonal: number })[];
  bad_timelines: { name: string; bytes: string; repeat: number; error: PathErrorKind }[];
  clocks: Script[];
};

const pairOf = ({ x, y }: Cell): Pair => [x, y];

type Calls = Record<string, (call: Call) => unknown>;

/** Each call returns the fields that it gives, if any. */
function run({ calls }: Script, makers: Calls): void {
  for (const call of calls) {
    const make = makers[call.call];
    assert.ok(make, call.call);
    if (call.error) assert.throws(() => make(call), { name: "PathError", kind: call.error });
    else assert.deepEqual(Object.assign({ ...call }, make(call)), call);
  }
}

function callsOn(timeline: Timeline): Calls {
  const tickets = new Map<number, number>();
  const ticketOf = (call: Call): number => tickets.get(call.ticket) ?? assert.fail("no ticket");
  return {
    place: ({ now, cell, speed }) => timeline.place(now, cellOf(cell), speed),
    set_speed: ({ now, speed }) => timeline.setSpeed(now, speed),
    stun: ({ now, duration }) => timeline.stun(now, duration),
    stop: ({ now }) => timeline.stop(now),
    order(call) {
      const { ticket, start } = timeline.order(call.now);
      tickets.set(call.ticket, ticket);
      return { start: pairOf(start) };
    },
    claim({ now, began, start, ticket }) {
      tickets.set(ticket, timeline.claim(now, began, cellOf(start)));
    },
    follow(call) {
      const path = GridPath.decode(fromHex(call.path));
      return { uptake: timeline.follow(call.now, ticketOf(call), path, call.paces) };
    },
    rest(call) {
      const { ticket, path } = timeline.rest(call.time);
      tickets.set(call.ticket, ticket);
      return { path: toHex(path.encode()) };
    },
    cut: (call) => ({ uptake: timeline.cut(ticketOf(call), call.steps, call.corner === 1) }),
    news: () => ({ walks: timeline.takeNews().map((walk) => toHex(walk.encode())) }),
    add: ({ now, walk }) => timeline.add(now, Walk.decode(fromHex(walk))),
    encode: ({ now }) => ({ bytes: toHex(timeline.encode(now)) }),
    decode: ({ bytes }) => timeline.decode(fromHex(bytes)),
    at({ time }) {
      const { x, y, distance, steps, cell, next, arrived } = timeline.at(time) ?? assert.fail();
      const cells = [cell, next, timeline.joinCell(time)].flatMap(pairOf);
      return { place: [x, y, distance, steps, ...cells, Number(arrived)] };
    },
    drawn: ({ time }) => ({ position: pairOf(timeline.drawn(time) ?? assert.fail()) }),
    arrival: () => ({ time: timeline.arrivalTime ?? -1 }),
  };
}

for (const script of vectors.timelines) {
  test(`timeline: ${script.name}`, () => run(script, callsOn(new Timeline(script))));
}

for (const { name, bytes, repeat, error } of vectors.bad_timelines) {
  test(`bad timeline: ${name}`, () => {
    const timeline = new Timeline();
    timeline.place(0, { x: 7, y: 9 }, 5000);
    const decode = (): void => timeline.decode(fromHex(bytes.repeat(repeat)));
    assert.throws(decode, { name: "PathError", kind: error });
    assert.deepEqual(timeline.at(0)?.cell, { x: 7, y: 9 });
  });
}

for (const script of vectors.clocks) {
  test(`clock: ${script.name}`, () => {
    const clock = new Clock();
    run(script, {
      add: ({ sent, received, game_time }) => clock.add({ sent, received, gameTime: game_time }),
      time: ({ local }) => ({ time: clock.time(local) }),
    });
  });
}
