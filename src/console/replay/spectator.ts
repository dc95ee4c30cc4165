import { type Field, parseFragment, textField } from "../base/fragment.js";
import { clamp } from "../base/geometry.js";
import { viewField } from "../session/settings.js";
import { Live } from "./live.js";
import { isRecording, type Match } from "./matches.js";
import { Playback } from "./playback.js";
import { type Source, wallSeconds } from "./source.js";
import type { Moment } from "./timeline.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];
/** How long a moment stays up while the next loads, so that scrubbing does not flicker. */
const LINGER_SECONDS = 0.25;

/** Takes any whole number, since a time outside the match is held to it and not ignored. */
const timeField: Field<number> = {
  fallback: 0,
  read: (text) => (/^-?\d+$/.test(text) ? clamp(+text, 0, Number.MAX_SAFE_INTEGER) : undefined),
  write: String,
};

function optional<Value>(field: Field<Value>): Field<Value | null> {
  return { ...field, fallback: null, write: (value) => (value === null ? "" : field.write(value)) };
}

/** All that a shared address holds. With no time, a match opens live or at its beginning. */
export const FIELDS = {
  match: textField,
  map: optional(textField),
  time: optional(timeField),
  unit: textField,
  speed: {
    fallback: 1,
    read: (text: string) => SPEEDS.find((speed) => speed === Number(text)),
    write: String,
  },
  view: viewField,
};

export type Choices = { [Name in keyof typeof FIELDS]: (typeof FIELDS)[Name]["fallback"] };

function heldTo({ firstTime, lastTime }: Match, time: number): number {
  return clamp(time, firstTime, lastTime);
}

/** What the user has chosen to watch, and the moment on show. */
export class Spectator {
  choices = parseFragment<Choices>(FIELDS, "");
  source?: Source;
  /** None while it is awaited, since an earlier one would pass for the time on show. */
  moment?: Moment;
  loading = false;
  /** Until the recorder has listed its matches, it is not known that there are none. */
  listed = false;
  #loadedAt = 0;

  get isLive(): boolean {
    return this.source instanceof Live;
  }

  get isPlaying(): boolean {
    return this.#playback?.playing ?? this.isLive;
  }

  get shared(): Choices {
    const time = this.isLive ? null : (this.source ?? this.choices).time;
    return { ...this.choices, time };
  }

  /** With no match, it waits to be opened again. */
  open(match: Match | undefined, choices: Choices): void {
    this.choices = { ...choices, match: match?.name ?? choices.match };
    this.moment = undefined;
    if (!match) this.#use(undefined);
    else if (choices.time === null && isRecording(match)) this.#use(new Live(match));
    else this.#replay(match, heldTo(match, choices.time ?? 0));
  }

  goLive(): void {
    if (this.#playback) this.#use(new Live(this.#playback.match));
  }

  /** A time outside the match is held to it. */
  seek(time: number): void {
    if (!this.source) return;
    const { match } = this.source;
    if (this.#playback) this.#playback.seek(heldTo(match, time));
    else this.#replay(match, heldTo(match, time));
  }

  playOrPause(): void {
    const playback = this.#playback;
    if (playback) {
      playback.playing = !playback.playing;
      if (playback.playing && playback.atEnd && !isRecording(playback.match))
        playback.seek(playback.match.firstTime);
    } else if (this.source) {
      // Not held to the match: the present is ahead of the end that was last listed.
      this.#replay(this.source.match, this.moment?.time ?? this.source.time);
    }
  }

  advance(): void {
    const playback = this.#playback;
    if (playback?.playing && playback.atEnd) {
      if (isRecording(playback.match)) this.goLive();
      else playback.playing = false;
    }
    const moment = this.source?.advance();
    this.loading = !moment;
    if (moment) this.#loadedAt = wallSeconds();
    if (moment || wallSeconds() - this.#loadedAt > LINGER_SECONDS) this.moment = moment;
  }

  get #playback(): Playback | undefined {
    return this.source instanceof Playback ? this.source : undefined;
  }

  #replay(match: Match, time: number): void {
    this.#use(new Playback(match, time, () => this.choices.speed));
  }

  #use(source: Source | undefined): void {
    this.source?.close();
    this.source = source;
  }
}
