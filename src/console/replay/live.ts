import { messageOf } from "../base/text.js";
import { HEARTBEAT_MS, Refusal } from "../server/api.js";
import { type Page, snapshotPages, streamedPages } from "./events.js";
import { LiveClock } from "./live-clock.js";
import type { Match } from "./matches.js";
import { type Source, waitToRetry, wallSeconds } from "./source.js";
import { type Moment, Timeline } from "./timeline.js";

const BAD_REQUEST = 400;
const STALL_SECONDS = (3 * HEARTBEAT_MS) / 1000;

interface Following {
  readonly timeline: Timeline;
  readonly clock: LiveClock;
  cursor: string;
  now: number;
  /** When the recorder last sent anything, in `wallSeconds`. */
  heardAt: number;
}

/** Follows a match as it is recorded: a snapshot, then the stream from its cursor. */
export class Live implements Source {
  trouble?: string;
  readonly #closing = new AbortController();
  #following?: Following;

  constructor(public match: Match) {
    void this.#run(this.#closing.signal);
  }

  get time(): number {
    return this.#following?.clock.read(wallSeconds()) ?? this.match.lastTime;
  }

  get stalled(): boolean {
    return !!this.#following && wallSeconds() - this.#following.heardAt > STALL_SECONDS;
  }

  advance(): Moment | undefined {
    return this.#following?.timeline.at(this.time);
  }

  close(): void {
    this.#closing.abort();
  }

  async #run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await this.#follow((this.#following ??= await this.#join(signal)), signal);
      } catch (error) {
        this.trouble = messageOf(error);
        // The cursor is past the end, as after a backup was restored.
        if (error instanceof Refusal && error.status === BAD_REQUEST) this.#following = undefined;
      }
      await waitToRetry();
    }
  }

  async #join(signal: AbortSignal): Promise<Following> {
    const { name: match, ticksPerSecond } = this.match;
    // A snapshot that names no time may be of the future, where walks have been sent ahead.
    const { now } = (await snapshotPages({ match }, signal).next()).value as Page;
    const clock = new LiveClock(this.#gameTime(now), ticksPerSecond, wallSeconds());
    const timeline = new Timeline();
    let cursor: string | undefined;
    for await (const page of snapshotPages({ match, time: clock.read(wallSeconds()) }, signal)) {
      cursor ??= page.cursor;
      for (const event of page.events) timeline.add(event);
    }
    return { timeline, clock, cursor: cursor ?? "0", now, heardAt: wallSeconds() };
  }

  async #follow(following: Following, signal: AbortSignal): Promise<void> {
    const { timeline, clock } = following;
    for await (const page of streamedPages(this.match.name, following.cursor, signal)) {
      if (page.now < following.now) {
        // The match has been deleted, and its name may be used again.
        this.#following = undefined;
        return;
      }
      clock.hear(this.#gameTime(page.now), wallSeconds());
      for (const event of page.events) timeline.add(event);
      // Here and not in a frame, since a hidden tab has none.
      timeline.forgetBefore(this.time);
      following.cursor = page.cursor;
      following.now = page.now;
      following.heardAt = wallSeconds();
      this.trouble = undefined;
    }
    throw new Error("The recorder ended the stream.");
  }

  /** A game that does not send its clock is followed by its latest walk. */
  #gameTime(now: number): number {
    return now || this.match.lastTime;
  }
}
