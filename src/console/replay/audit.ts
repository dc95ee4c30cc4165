// Finds gaps by reading all of a match's events. What the view has loaded cannot show one: a
// snapshot leaves out the events that are never in force, and a late event may be stored anywhere.

import { messageOf } from "../base/text.js";
import { streamedPages } from "./events.js";
import type { Match } from "./matches.js";
import { Sequences } from "./sequences.js";

export class Audit {
  /** None until all that was listed has been read, since an unread event may fill a gap. */
  sequences?: Sequences;
  /** Why its last reading failed, until another succeeds. */
  trouble?: string;
  readonly #closing = new AbortController();
  #progress = fromTheStart();
  #listed?: Match;
  #reading = false;

  constructor(private readonly changed: () => void) {}

  get eventsRead(): number {
    return this.#progress.events;
  }

  /** Reads on to the end of the match as it is listed. */
  async catchUp(match: Match): Promise<void> {
    const isNews = match !== this.#listed;
    this.#listed = match;
    if (this.#reading || !isNews) return;
    // The match was deleted, or a backup was restored.
    if (match.events < this.eventsRead) this.#restart();
    this.#reading = true;
    try {
      await this.#read(match);
      this.trouble = undefined;
    } catch (error) {
      this.trouble = messageOf(error);
    }
    this.#reading = false;
    this.changed();
  }

  close(): void {
    this.#closing.abort();
  }

  async #read({ name, events }: Match): Promise<void> {
    const progress = this.#progress;
    if (progress.events < events) {
      for await (const page of streamedPages(name, progress.cursor, this.#closing.signal)) {
        for (const event of page.events) progress.sequences.add(event);
        progress.cursor = page.cursor;
        progress.events += page.events.length;
        if (progress.events >= events || page.events.length === 0) break;
        this.sequences = undefined;
      }
    }
    if (progress.events < events) throw new Error("The recorder did not send the whole match.");
    this.sequences = progress.sequences;
  }

  #restart(): void {
    this.#progress = fromTheStart();
    this.sequences = undefined;
  }
}

function fromTheStart() {
  return { cursor: "0", events: 0, sequences: new Sequences() };
}
