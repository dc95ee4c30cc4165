// A match's events, from the two forms in which a recorder sends them.

import { fromBase64url, Walk } from "../base/decoder.js";
import { post, stream } from "../server/api.js";
import { type WalkEvent, walkOf } from "../server/messages.js";

export interface UnitEvent {
  readonly unit: string;
  readonly map: string;
  readonly mapHash: string;
  readonly sequence: number;
  readonly startTime: number;
  /** None if the unit leaves. */
  readonly walk?: Walk;
}

export interface Page {
  readonly events: readonly UnitEvent[];
  readonly cursor: string;
  readonly now: number;
}

type StreamedEvent = Pick<UnitEvent, "unit" | "map" | "mapHash"> &
  ({ walk: string } | { left: Pick<UnitEvent, "sequence" | "startTime"> });

export async function* snapshotPages(
  query: { match: string; time?: number; until?: number },
  signal: AbortSignal,
): AsyncGenerator<Page> {
  for (let afterUnit: string | undefined = ""; afterUnit !== undefined;) {
    const request: object = { ...query, afterUnit };
    const {
      events = [],
      cursor = "0",
      now,
      more,
    } = (await post("snapshot", request, signal)).reply;
    yield { events: events.map(fromMessage), cursor, now: Number(now ?? 0) };
    afterUnit = more ? events.at(-1)?.unit : undefined;
  }
}

export async function* streamedPages(
  match: string,
  after: string,
  signal: AbortSignal,
): AsyncGenerator<Page> {
  const path = `matches/${encodeURIComponent(match)}/events`;
  for await (const { id, data } of stream(path, after, signal)) {
    const { events, now } = JSON.parse(data) as { events: StreamedEvent[]; now: number };
    yield { events: events.map(fromStream), cursor: id, now };
  }
}

function fromMessage({ unit, map = "", mapHash = "", walk: fields = {} }: WalkEvent): UnitEvent {
  const startTime = Number(fields.startTime ?? 0);
  return { unit, map, mapHash, sequence: fields.sequence ?? 0, startTime, walk: walkOf(fields) };
}

function fromStream(event: StreamedEvent): UnitEvent {
  const { unit, map, mapHash } = event;
  if ("left" in event) return { unit, map, mapHash, ...event.left };
  const walk = Walk.decode(fromBase64url(event.walk));
  return { unit, map, mapHash, sequence: walk.sequence, startTime: walk.startTime, walk };
}
