// What a recorder stores, with walks as the decoder's type. observe.proto explains the fields.

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

import { checkSafe, checkUint32 } from "../decoder/integers.js";
import { checkTime, itemInForce } from "../decoder/time.js";
import { Walk } from "../decoder/walk.js";
import * as pb from "../generated/octway/v1/observe_pb.js";
import { WalkSchema } from "../generated/octway/v1/path_pb.js";
import { RequestSchema } from "../generated/octway/v1/service_pb.js";
import type { Operation } from "./operation.js";

export interface WalkEvent {
  readonly unit: string;
  readonly walk: Walk;
  readonly departure?: undefined;
  readonly map?: string;
  readonly mapHash?: string;
}

/** The unit has left at `startTime`. `sequence` ranks this among its walks. */
export interface DepartureEvent {
  readonly unit: string;
  readonly walk?: undefined;
  readonly departure: { readonly sequence: number; readonly startTime: number };
}

export type UnitEvent = WalkEvent | DepartureEvent;

export interface EventPage {
  events: UnitEvent[];
  /** Opaque. A watch after it misses nothing. */
  cursor: number;
  /** The page is full. */
  more: boolean;
  now: number;
  ticksPerSecond: number;
}

export interface MatchInfo {
  name: string;
  events: number;
  /** The earliest start time, and the time of a snapshot that names none. */
  firstTime: number;
  lastTime: number;
  ticksPerSecond: number;
  /** When it was last added to, in seconds since 1970. */
  recordedAt: number;
}

export interface MatchList {
  matches: MatchInfo[];
  /** The page is full. */
  more: boolean;
}

/** The one of a unit's events that holds at `time`, if any has begun. */
export function eventInForce(events: Iterable<UnitEvent>, time: number): UnitEvent | undefined {
  return itemInForce(events, time, (event) => event.walk ?? event.departure);
}

export function writeTime(time = 0): bigint {
  return BigInt(checkTime(time));
}

export function writeEvent(event: UnitEvent): MessageInitShape<typeof pb.WalkEventSchema> {
  checkEvent(event);
  if (event.walk) {
    const { unit, map, mapHash } = event;
    return { unit, map, mapHash, walk: fromBinary(WalkSchema, event.walk.encode()) };
  }
  const sequence = checkUint32("sequence", event.departure.sequence);
  const startTime = writeTime(event.departure.startTime);
  return { unit: event.unit, walk: { sequence, startTime } };
}

export function encodeEvent(event: UnitEvent): Uint8Array {
  return toBinary(pb.WalkEventSchema, create(pb.WalkEventSchema, writeEvent(event)));
}

/** A Record of events that are encoded already, so that sending them again costs only a copy. */
export function encodeRecord(
  { match, now, ticksPerSecond }: { match: string; now: number; ticksPerSecond: number },
  events: readonly Uint8Array[],
): Operation {
  const head = create(pb.RecordRequestSchema, { match, now: writeTime(now), ticksPerSecond });
  const writer = new BinaryWriter();
  writer.tag(RequestSchema.field.record.number, WireType.LengthDelimited).fork();
  writer.raw(toBinary(pb.RecordRequestSchema, head));
  for (const event of events) {
    writer.tag(pb.RecordRequestSchema.field.events.number, WireType.LengthDelimited).bytes(event);
  }
  return { name: "record", bytes: writer.join().finish(), mapHashes: [] };
}

export function decodeEvent(bytes: Uint8Array): UnitEvent {
  return readEvent(fromBinary(pb.WalkEventSchema, bytes));
}

export function readPage({ events, cursor, more, now, ticksPerSecond }: pb.EventPage): EventPage {
  return {
    events: events.map(readEvent),
    cursor: readExact("cursor", cursor),
    more,
    now: readExact("now", now),
    ticksPerSecond,
  };
}

export function readMatch(match: pb.MatchInfo): MatchInfo {
  return {
    name: match.name,
    events: readExact("events", match.events),
    firstTime: readExact("firstTime", match.firstTime),
    lastTime: readExact("lastTime", match.lastTime),
    ticksPerSecond: match.ticksPerSecond,
    recordedAt: readExact("recordedAt", match.recordedAt),
  };
}

/** For callers that have no type checker. */
function checkEvent({ unit, walk, departure }: Partial<Record<keyof UnitEvent, unknown>>): void {
  if (unit !== undefined && (walk ? walk instanceof Walk : departure)) return;
  throw new TypeError("an event is { unit, walk } with a Walk, or { unit, departure }");
}

function readExact(name: string, value: bigint): number {
  return checkSafe(name, Number(value));
}

function readEvent({ unit, walk, map, mapHash }: pb.WalkEvent): UnitEvent {
  if (walk?.path) return { unit, walk: Walk.decode(toBinary(WalkSchema, walk)), map, mapHash };
  const startTime = readExact("startTime", walk?.startTime ?? 0n);
  return { unit, departure: { sequence: walk?.sequence ?? 0, startTime } };
}
