import { type Field, parseFragment, textField, wholeField } from "../base/fragment.js";
import { viewField } from "../session/settings.js";
import { Live } from "./live.js";
import { isRecording, type Match } from "./matches.js";
import { Playback } from "./playback.js";
import type { Source } from "./source.js";
import type { Moment } from "./timeline.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];

function optional<Value>(field: Field<Value>): Field<Value | null> {
  return { ...field, fallback: null, write: (value) => (value === null ? "" : field.write(value)) };
}

/** All that a shared address holds. With no time, a match opens live or at its beginning. */
export const FIELDS = {
  match: textField,
  map: optional(textField),
  time: optional(wholeField(0, 0, Number.MAX_SAFE_INTEGER)),
  unit: textField,
  speed: {
    fallback: 1,
    read: (text: string) => SPEEDS.find((speed) => speed === Number(text)),
    write: String,
  },
  view: viewField,
};

export type Choices = { [Name in keyof typeof FIELDS]: (typeof FIELDS)[Name]["fallback"] };

/** What the user has chosen to watch, and the moment on show. */
export class Spectator {
  choices = parseFragment<Choices>(FIELDS, "");
  source?: Source;
  /** The last to have loaded. */
  moment?: Moment;
  loading = false;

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
    else this.#replay(match, choices.time ?? match.firstTime);
  }

  goLive(): void {
    if (this.#playback) this.#use(new Live(this.#playback.match));
  }

  seek(time: number): void {
    if (this.#playback) this.#playback.seek(time);
    else if (this.source) this.#replay(this.source.match, time);
  }

  playOrPause(): void {
    const playback = this.#playback;
    if (playback) {
      playback.playing = !playback.playing;
      if (playback.playing && playback.atEnd && !isRecording(playback.match))
        playback.seek(playback.match.firstTime);
    } else if (this.source) {
      this.seek(this.moment?.time ?? this.source.time);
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
    this.moment = moment ?? this.moment;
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
