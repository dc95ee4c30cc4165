// The library's driver for the shared tests, which tests/conformance/README.md describes.

import { createInterface } from "node:readline";

import { GridPath, Timeline, Walk } from "octway";
import { type CallOptions, Client, ErrorCode, Outbox, ServiceError } from "octway/client";

const [addressList = "", tokenOrDash, mapMemoryBytes, capacityBytes] = process.argv.slice(2);
const addresses = addressList.split(",");
const token = tokenOrDash === "-" ? undefined : tokenOrDash;
const unlessZero = (text?: string): number | undefined => Number(text) || undefined;
const client = new Client(addresses, { token, mapMemoryBytes: unlessZero(mapMemoryBytes) });
const outbox = new Outbox(addresses, { token, capacityBytes: unlessZero(capacityBytes) });

const origin = { x: 0, y: 0 };
const times = <Item>(count: number, item: Item): Item[] => new Array<Item>(count).fill(item);
const indexFor = (size: number) => (size > 0 ? [{ size }] : []);

function standingAt(x: number): Timeline {
  const timeline = new Timeline();
  timeline.place(0, { x, y: 0 }, 0);
  return timeline;
}

async function perform(verb: string, words: string[], options: CallOptions): Promise<unknown[]> {
  const [name = "", unit = ""] = words;
  const number = (argument: number): number => Number(words[argument]);
  const world = /^[0-9a-f]{32}$/.test(name) ? { mapHash: name } : { map: name };
  const record = () => {
    const walk = new Walk({ path: { start: { x: number(3), y: 0 } }, sequence: number(2) });
    return { match: name, events: [{ unit, walk }] };
  };
  switch (verb) {
    case "find": {
      const request = {
        world: { ...world, indexed: number(4) === 1, occupied: times(2 * number(5), -1) },
        agent: { size: number(3) },
        starts: times(number(2), { x: number(1), y: 0 }),
        goals: [origin],
      };
      return (await client.find(request, options)).routes.map(({ path }) => path?.steps);
    }
    case "check": {
      const paths = times(number(1), new GridPath({ start: origin }));
      return [(await client.check({ world, paths }, options)).verdicts.length];
    }
    case "sight": {
      const targets = times(number(1), origin);
      return [(await client.sight({ world, eye: origin, targets }, options)).visible.length];
    }
    case "plan": {
      const members = Array.from({ length: number(1) }, (_, x) => {
        return { timeline: standingAt(x), goal: { x, y: 1 }, speed: 1000 };
      });
      const { courses } = await client.plan({ world, time: 0, members }, options);
      return courses.map(({ walks }) => walks.at(-1)?.path.goal.y);
    }
    case "reach":
      return [(await client.reach({ world, start: origin, maxCost: 1 }, options)).costs.length];
    case "view":
      return [(await client.view({ world, eye: origin, radius: 1 }, options)).width];
    case "pick":
      return [(await client.pick({ world, count: number(1) }, options)).cells.length];
    case "travel": {
      const request = {
        fromMap: "village/street",
        start: { x: 0, y: 6 },
        toMap: "village/cellar",
        goal: { x: 2, y: 2 },
        worlds: name === "-" ? [] : [{ map: "village/cellar", mapHash: name }],
      };
      return (await client.travel(request, options)).stages.map(({ route }) => route.path.steps);
    }
    case "get_map":
      return [(await client.getMap({ world }, options)).data?.width];
    case "info":
      return [(await client.info({ listMaps: true }, options)).maps.length];
    case "put": {
      const [width, height] = [number(0), number(1)];
      const data = { width, height, cells: new Uint8Array(width * height) };
      const request = { data, index: indexFor(number(2)), replaces: "f".repeat(32) };
      return [(await client.putMap(request, options)).hash];
    }
    case "edit": {
      const edited = { ...world, patches: [{ x: number(1), y: 1, tile: number(2) }] };
      return [(await client.putMap({ edited, index: indexFor(number(3)) }, options)).hash];
    }
    case "record":
      await client.record(record(), options);
      return [];
    case "snapshot":
      return [(await client.snapshot({ match: name }, options)).events.length];
    case "watch":
      return [(await client.watch({ match: name, after: number(1) }, options)).events.length];
    case "list_matches":
      return (await client.listMatches({}, options)).matches.map((match) => match.name);
    case "keep":
      if (!outbox.add(record())) throw new ServiceError(ErrorCode.OVERLOADED, "it is full");
      return [];
    case "flush":
      await outbox.flush(number(0));
      return [outbox.stored, outbox.waiting, outbox.dropped];
    case "sync":
      return [];
    default:
      throw new Error(`${verb} is not a verb`);
  }
}

console.log("ready");
for await (const line of createInterface({ input: process.stdin })) {
  const [id, timeoutMs, verb = "", ...words] = line.split(" ");
  perform(verb, words, { timeoutMs: unlessZero(timeoutMs) }).then(
    (results) => console.log([id, "ok", ...results].join(" ")),
    (error: unknown) => {
      const code = error instanceof ServiceError ? ErrorCode[error.code] : "OTHER";
      console.log([id, code, String(error).replaceAll("\n", " ")].join(" "));
    },
  );
}
outbox.close();
client.close();
