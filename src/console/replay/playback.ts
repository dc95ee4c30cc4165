import { messageOf } from "../base/text.js";
import type { Match } from "./matches.js";
import { type Source, waitToRetry, wallSeconds } from "./source.js";
import { type Stretch, StretchLoader } from "./stretches.js";
import type { Moment } from "./timeline.js";

/** Of playing, whatever the speed. */
const STRETCH_SECONDS = 8;

/** Plays a recording. It holds the stretch on show and, while playing, the next. */
export class Playback implements Source {
  trouble?: string;
  playing = false;
  readonly #loader: StretchLoader;
  #stretches: Stretch[] = [];
  #loading?: AbortController;
  /** The match's size when the stretches were begun. A later event may fall within them. */
  #eventsKnown = 0;
  #exactTime: number;
  #wall = wallSeconds();

  constructor(
    public match: Match,
    time: number,
    private readonly speed: () => number,
  ) {
    this.#loader = new StretchLoader(match.name);
    this.#exactTime = time;
  }

  get time(): number {
    return Math.floor(this.#exactTime);
  }

  get atEnd(): boolean {
    return this.time >= this.match.lastTime;
  }

  seek(time: number): void {
    this.#exactTime = time;
    if (!this.#current) this.close();
  }

  advance(): Moment | undefined {
    const wall = wallSeconds();
    const last = this.#stretches.at(-1);
    if (this.playing && last && this.#current && !this.atEnd) {
      const due = this.#exactTime + (wall - this.#wall) * this.#ticksPerWallSecond;
      this.#exactTime = Math.min(due, last.until + 1, this.match.lastTime);
    }
    this.#wall = wall;
    this.#stretches = this.#stretches.filter(({ until }) => until >= this.time);
    if (!this.#loading) this.#loadWhatIsNeeded();
    return this.#current?.timeline.at(this.time);
  }

  close(): void {
    this.#loading?.abort();
    this.#loading = undefined;
  }

  get #current(): Stretch | undefined {
    return this.#stretches.find(({ from, until }) => from <= this.time && this.time <= until);
  }

  get #ticksPerWallSecond(): number {
    return this.speed() * this.match.ticksPerSecond;
  }

  #loadWhatIsNeeded(): void {
    const current = this.#current;
    if (!current || this.#eventsKnown !== this.match.events) void this.#load(this.time, []);
    else if (this.playing && this.#stretches.length === 1 && current.until < this.match.lastTime)
      void this.#load(current.until + 1, [current]);
    // A seek may come back to what is loaded, and the request that failed is then not made again.
    else this.trouble = undefined;
  }

  async #load(from: number, kept: Stretch[]): Promise<void> {
    const { signal } = (this.#loading = new AbortController());
    const { events } = this.match;
    try {
      const ticks = STRETCH_SECONDS * this.#ticksPerWallSecond;
      const stretch = await this.#loader.load(from, ticks, signal);
      signal.throwIfAborted();
      this.#stretches = [...kept, stretch];
      this.#eventsKnown = events;
      this.trouble = undefined;
    } catch (error) {
      if (!signal.aborted) this.trouble = messageOf(error);
      await waitToRetry();
    }
    if (!signal.aborted) this.#loading = undefined;
  }
}
