import type { Match } from "./matches.js";
import type { Moment } from "./timeline.js";

const RETRY_MS = 1000;

/** Where the units come from: the stream, or the recording. */
export interface Source {
  /** Replaced as the recorder lists it anew. */
  match: Match;
  /** The time that it shows, or will once that has loaded. */
  readonly time: number;
  /** Why its last request failed, until another succeeds. */
  readonly trouble?: string;
  /** News from the recorder is overdue, so its moment may not be the present. */
  readonly stalled?: boolean;
  /** Moves its clock on to the present. There is no moment while one is loading. */
  advance(): Moment | undefined;
  close(): void;
}

export function waitToRetry(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}

export function wallSeconds(): number {
  return performance.now() / 1000;
}
