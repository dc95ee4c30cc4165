import { getMatches } from "../server/api.js";

/** A match that has had nothing added for this long is taken to be over. */
const QUIET_MS = 10_000;

export interface Match {
  readonly name: string;
  readonly events: number;
  readonly firstTime: number;
  readonly lastTime: number;
  readonly ticksPerSecond: number;
  /** In seconds since 1970, by the recorder's clock. */
  readonly recordedAt: number;
  /** The same in milliseconds, by the browser's clock once the match has been seen to grow. */
  readonly grewAt: number;
}

export type Matches = ReadonlyMap<string, Match>;

/** In order of name. */
export async function fetchMatches(before: Matches): Promise<Matches> {
  const found = new Map<string, Match>();
  for (let after = "", more = true; more;) {
    const page = await getMatches(after);
    for (const { name, ticksPerSecond, ...info } of page.matches ?? []) {
      const recordedAt = Number(info.recordedAt);
      const known = before.get(name) ?? { recordedAt, grewAt: recordedAt * 1000 };
      found.set(name, {
        name,
        events: Number(info.events ?? 0),
        firstTime: Number(info.firstTime ?? 0),
        lastTime: Number(info.lastTime ?? 0),
        ticksPerSecond,
        recordedAt,
        grewAt: known.recordedAt === recordedAt ? known.grewAt : Date.now(),
      });
      after = name;
    }
    more = page.more ?? false;
  }
  return found;
}

export function isRecording({ grewAt }: Match): boolean {
  return Date.now() - grewAt < QUIET_MS;
}

export function mostRecent(matches: Matches): Match | undefined {
  return [...matches.values()].sort((a, b) => b.recordedAt - a.recordedAt)[0];
}
