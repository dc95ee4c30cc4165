import { fromBinary } from "@bufbuild/protobuf";

import type { Cell } from "../decoder/cell.js";
import type { Timeline } from "../decoder/timeline.js";
import { TimelineSchema } from "../generated/octway/v1/path_pb.js";
import type * as pb from "../generated/octway/v1/service_pb.js";
import { checkTimeout, DEFAULT_TIMEOUT_MS, Dispatcher } from "./dispatcher.js";
import { checkAmount } from "./error.js";
import {
  type EventPage,
  type MatchList,
  readMatch,
  readPage,
  writeEvent,
  writeTime,
} from "./events.js";
import { MapMemory } from "./map-memory.js";
import type * as api from "./messages.js";
import { encodeOperation, type Operation, type OperationInit, type ResultOf } from "./operation.js";
import { checkCount, readCourse, readRoute, readStage, readView } from "./replies.js";
import type { Transport } from "./transport.js";

export interface CallOptions {
  /** Covers every attempt. The client's unless set. */
  timeoutMs?: number;
  /** Your own label, such as a unit's name. It goes into the server's log. */
  tag?: string;
}

export interface ClientOptions {
  /** For a call that sets none. 5000 unless set. */
  timeoutMs?: number;
  /** Sent as Auth, first on each connection. */
  token?: string;
  /** The memory for maps that may have to be put again. 64 MiB unless set. */
  mapMemoryBytes?: number;
  /** Node's TCP unless set. */
  transport?: Transport;
}

/**
 * Pipelines requests to one of its addresses, and fails over to the others. It connects lazily.
 * A call rejects with a ServiceError, or with a PathError if a path or walk in its reply is bad.
 */
export class Client {
  readonly #timeoutMs: number;
  readonly #dispatcher: Dispatcher;
  readonly #maps: MapMemory;

  /** For TCP, an address is HOST:PORT or [IPV6]:PORT. */
  constructor(addresses: string | readonly string[], options: ClientOptions = {}) {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, mapMemoryBytes = 64 * 2 ** 20 } = options;
    this.#timeoutMs = checkTimeout(timeoutMs);
    checkAmount("mapMemoryBytes", mapMemoryBytes);
    this.#dispatcher = new Dispatcher(addresses, options);
    this.#maps = new MapMemory(this.#dispatcher, mapMemoryBytes, timeoutMs);
  }

  async find(request: api.FindRequest, options?: CallOptions): Promise<api.FindReply> {
    const { maxCost, ...fields } = request;
    const due = request.starts?.length ?? 0;
    const value = { ...fields, costLimit: costLimitOf(maxCost) };
    const { routes, mapHash } = await this.#call({ case: "find", value }, options);
    checkCount("routes", routes, due);
    return { mapHash, routes: routes.map(readRoute) };
  }

  async check(request: api.CheckRequest, options?: CallOptions): Promise<api.CheckReply> {
    const paths = request.paths.map(({ start, goal, steps, moves = [], legs = [] }) => {
      return { start, goal, steps, moves: [...moves], legs: [...legs] };
    });
    const reply = await this.#call({ case: "check", value: { ...request, paths } }, options);
    checkCount("verdicts", reply.verdicts, paths.length);
    return reply;
  }

  async reach(request: api.ReachRequest, options?: CallOptions): Promise<api.ReachReply> {
    const { directions } = request;
    const reply = await this.#call({ case: "reach", value: request }, options);
    checkCount("coordinates", reply.cells, 2 * reply.costs.length);
    checkCount("directions", reply.directions, directions ? reply.costs.length : 0);
    return reply;
  }

  async sight(request: api.SightRequest, options?: CallOptions): Promise<api.SightReply> {
    const due = request.targets?.length ?? 0;
    const reply = await this.#call({ case: "sight", value: request }, options);
    checkCount("answers", reply.visible, due);
    return reply;
  }

  async view(request: api.ViewRequest, options?: CallOptions): Promise<api.ViewReply> {
    return readView(await this.#call({ case: "view", value: request }, options));
  }

  async pick(request: api.PickRequest, options?: CallOptions): Promise<api.PickReply> {
    const { maxCost, seed, closestTo, ...fields } = request;
    const value = { ...fields, costLimit: costLimitOf(maxCost), order: orderOf(seed, closestTo) };
    const reply = await this.#call({ case: "pick", value }, options);
    const routes = reply.routes.map(readRoute);
    const cells = reply.cells.map(({ x, y }) => ({ x, y }));
    checkCount("routes", routes, fields.paths ? cells.length : 0);
    return { mapHash: reply.mapHash, outcome: reply.outcome, cells, routes };
  }

  async travel(request: api.TravelRequest, options?: CallOptions): Promise<api.TravelReply> {
    const { outcome, stages, cost } = await this.#call({ case: "travel", value: request }, options);
    return { outcome, stages: stages.map(readStage), cost };
  }

  /** It changes no timeline: add each course's walks to its member's. */
  async plan(request: api.PlanRequest, options?: CallOptions): Promise<api.PlanReply> {
    const write = (timeline: Timeline) => fromBinary(TimelineSchema, timeline.encode(request.time));
    const members = request.members.map((one) => ({ ...one, timeline: write(one.timeline) }));
    const others = request.others?.map(write);
    const value = { ...request, time: writeTime(request.time), members, others };
    const { courses, mapHash } = await this.#call({ case: "plan", value }, options);
    checkCount("courses", courses, members.length);
    return { mapHash, courses: courses.map(readCourse) };
  }

  getMap(request: api.GetMapRequest, options?: CallOptions): Promise<api.GetMapReply> {
    return this.#call({ case: "getMap", value: request }, options);
  }

  /** Name the map in later requests as `world: { mapHash: info.hash }`. */
  async putMap(request: api.PutMapRequest, options?: CallOptions): Promise<pb.MapInfo> {
    const { index, replaces } = request;
    const source =
      "edited" in request
        ? { case: "edited" as const, value: request.edited }
        : { case: "data" as const, value: request.data };
    const value = { source, index, replaces };
    const put = encodeOperation({ case: "putMap", value }, options?.tag);
    const info = await this.#send<"putMap">(put, options);
    this.#maps.remember(info.hash, put);
    return info;
  }

  info(request: api.InfoRequest = {}, options?: CallOptions): Promise<api.InfoReply> {
    return this.#call({ case: "info", value: request }, options);
  }

  /** Resolves once a recorder has the events on disk. */
  async record(request: api.RecordRequest, options?: CallOptions): Promise<void> {
    const events = request.events?.map(writeEvent);
    const value = { ...request, events, now: writeTime(request.now) };
    await this.#call({ case: "record", value }, options);
  }

  /** A page of the walks in force at a time. */
  async snapshot(request: api.SnapshotRequest, options?: CallOptions): Promise<EventPage> {
    const { time, until, ...fields } = request;
    const at = time === undefined ? undefined : { case: "time" as const, value: writeTime(time) };
    const value = { ...fields, at, until: writeTime(until) };
    return readPage(await this.#call({ case: "snapshot", value }, options));
  }

  /** The events after a cursor. It waits for some, and at the timeout gives an empty page. */
  async watch({ match, after = 0 }: api.WatchRequest, options?: CallOptions): Promise<EventPage> {
    const value = { match, after: BigInt(after) };
    return readPage(await this.#call({ case: "watch", value }, options));
  }

  /** A page of a recorder's matches, in order of name. */
  async listMatches(
    request: api.ListMatchesRequest = {},
    options?: CallOptions,
  ): Promise<MatchList> {
    const { matches, more } = await this.#call({ case: "listMatches", value: request }, options);
    return { matches: matches.map(readMatch), more };
  }

  /** Closes the connections, which lets Node exit, and fails the requests that are unanswered. */
  close(): void {
    this.#dispatcher.close();
  }

  async #call<Init extends OperationInit>(
    init: Init,
    options?: CallOptions,
  ): Promise<api.Reply<ResultOf<Init["case"]>>> {
    return this.#send<Init["case"]>(encodeOperation(init, options?.tag), options);
  }

  async #send<Name>(
    operation: Operation,
    { timeoutMs = this.#timeoutMs }: CallOptions = {},
  ): Promise<api.Reply<ResultOf<Name>>> {
    const deadline = performance.now() + checkTimeout(timeoutMs);
    const { mapHash, result } = await this.#maps.send(operation, deadline);
    // The connection has matched the kind of result to the operation.
    return { ...result.value, mapHash } as api.Reply<ResultOf<Name>>;
  }
}

function costLimitOf(maxCost?: number) {
  return maxCost === undefined ? undefined : { case: "maxCost" as const, value: maxCost };
}

function orderOf(seed?: number | bigint, closestTo?: Cell) {
  if (seed === undefined) return closestTo && { case: "closestTo" as const, value: closestTo };
  if (closestTo) throw new TypeError("a pick takes a seed or closestTo, and not both");
  return { case: "seed" as const, value: BigInt(seed) };
}
