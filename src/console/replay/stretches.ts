import { Refusal } from "../server/api.js";
import { snapshotPages } from "./events.js";
import { Timeline } from "./timeline.js";

const TOO_BIG = 413;
/** Apart from the one that each unit begins with. */
const MOST_EVENTS = 20_000;
const REGROWTH = 1.25;

/** All that is needed to show any time from `from` to `until`, both included. */
export interface Stretch {
  readonly from: number;
  readonly until: number;
  readonly timeline: Timeline;
}

/** Fetches stretches of a match, and makes them shorter where it is crowded. */
export class StretchLoader {
  #mostTicks = Infinity;

  constructor(private readonly match: string) {}

  async load(from: number, wantedTicks: number, signal: AbortSignal): Promise<Stretch> {
    for (;;) {
      const ticks = Math.min(wantedTicks, this.#mostTicks, Number.MAX_SAFE_INTEGER - from);
      const stretch = await this.#loadIfSmall(from, from + Math.floor(ticks), signal);
      this.#mostTicks = stretch ? (this.#mostTicks + 1) * REGROWTH : ticks / 2;
      if (stretch) return stretch;
    }
  }

  async #loadIfSmall(from: number, until: number, signal: AbortSignal) {
    const timeline = new Timeline();
    let count = 0;
    try {
      for await (const page of snapshotPages({ match: this.match, time: from, until }, signal)) {
        count += page.events.filter(({ startTime }) => startTime > from).length;
        if (count > MOST_EVENTS) return undefined;
        for (const event of page.events) timeline.add(event);
      }
    } catch (error) {
      if (error instanceof Refusal && error.status === TOO_BIG && until > from) return undefined;
      throw error;
    }
    return { from, until, timeline };
  }
}
