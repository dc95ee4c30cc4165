import { getMatches } from "../server/api.js";
import { wallSeconds } from "./source.js";

/** A match that has had nothing added for this long is taken to be over. */
const QUIET_SECONDS = 10;

export interface Match {
  readonly name: string;
  readonly events: number;
  readonly firstTime: number;
  readonly lastTime: number;
  readonly ticksPerSecond: number;
  /** In seconds since 1970, by the recorder's clock. */
  readonly recordedAt: number;
  /** The same in `wallSeconds`. The spectator's own date may be wrong, so it plays no part. */
  readonly grewAt: number;
}

export type Matches = ReadonlyMap<string, Match>;

/** In order of name. */
export async function fetchMatches(): Promise<Matches> {
  const found = new Map<string, Match>();
  for (let after = "", more = true; more;) {
    const page = await getMatches(after);
    for (const { name, ticksPerSecond, ...info } of page.matches ?? []) {
      const recordedAt = Number(info.recordedAt);
      found.set(name, {
        name,
        events: Number(info.events ?? 0),
        firstTime: Number(info.firstTime ?? 0),
        lastTime: Number(info.lastTime ?? 0),
        ticksPerSecond,
        recordedAt,
        grewAt: wallSeconds() - (page.date - recordedAt),
      });
      after = name;
    }
    more = page.more ?? false;
  }
  return found;
}

export function isRecording({ grewAt }: Match): boolean {
  return wallSeconds() - grewAt < QUIET_SECONDS;
}

export function mostRecent(matches: Matches): Match | undefined {
  return [...matches.values()].sort((a, b) => b.recordedAt - a.recordedAt)[0];
}
