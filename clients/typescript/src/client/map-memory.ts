import { equals, fromBinary } from "@bufbuild/protobuf";

import {
  type Agent,
  AgentSchema,
  ErrorCode,
  type PutMap,
  RequestSchema,
  type Response,
} from "../generated/octway/v1/service_pb.js";
import type { Dispatcher } from "./dispatcher.js";
import { ServiceError } from "./error.js";
import { encodeOperation, type Operation } from "./operation.js";
import { after } from "./timer.js";

/** A server's limit on one PutMap. */
const MOST_INDEXED_AGENTS = 64;
/** How a server says that it has the map, but not the index. */
const LACKS_INDEX = "world.indexed: this server holds no index of";
const MOST_PUTS_FOR_AN_INDEX = 3;
/** About what a kept map takes beside its request. */
const OVERHEAD_BYTES = 512;

interface KeptMap {
  readonly hash: string;
  put: Operation;
  /** Set while it is being put again. */
  restoring?: Promise<void>;
  restoredAt: number;
}

/** Remembers the maps that a client put, and puts them again when a server lacks them. */
export class MapMemory {
  readonly #dispatcher: Dispatcher;
  readonly #capacityBytes: number;
  readonly #putTimeoutMs: number;
  /** By hash, the least recently used first. */
  readonly #maps = new Map<string, KeptMap>();
  #bytes = 0;

  constructor(dispatcher: Dispatcher, capacityBytes: number, putTimeoutMs: number) {
    this.#dispatcher = dispatcher;
    this.#capacityBytes = capacityBytes;
    this.#putTimeoutMs = putTimeoutMs;
  }

  /** Resolves to a response that has the operation's result. */
  async send(operation: Operation, deadline: number): Promise<Response> {
    let lastAwaited: KeptMap | undefined;
    let vainPuts = 0;
    for (;;) {
      for (const hash of operation.mapHashes) this.#use(hash);
      const sentAt = performance.now();
      const response = await this.#dispatcher.send(operation, deadline);
      if (response.result.case !== "error") return response;

      const { code, message } = response.result.value;
      const map = code === ErrorCode.UNKNOWN_VERSION && this.#use(lackingHash(operation, message));
      if (!map) throw new ServiceError(code, message);
      // A request from before the last put says nothing of whether that put has held.
      if (sentAt < map.restoredAt) continue;

      // If putting it again does not help, the index was never put for this agent.
      vainPuts = map === lastAwaited && message.includes(LACKS_INDEX) ? vainPuts + 1 : 0;
      if (vainPuts === MOST_PUTS_FOR_AN_INDEX) throw new ServiceError(code, message);
      lastAwaited = map;
      map.restoring ??= this.#restore(map, deadline);
      await awaitPut(map.restoring, deadline);
    }
  }

  remember(hash: string, sent: Operation): void {
    const known = this.#use(hash);
    if (!known && this.#needs(sent, hash)) return;
    const put = putToKeep(decodePut(sent), known && decodePut(known.put));
    if (bytesOf(put) > this.#capacityBytes) return;

    this.#bytes += bytesOf(put) - (known ? bytesOf(known.put) : 0);
    if (known) known.put = put;
    else this.#maps.set(hash, { hash, put, restoredAt: -Infinity });
    for (const oldest of this.#maps.values()) {
      if (this.#bytes <= this.#capacityBytes) break;
      this.#bytes -= bytesOf(oldest.put);
      this.#maps.delete(oldest.hash);
    }
  }

  /** Whether `put` edits that map, or an edit of it. If so, it cannot bring the map back. */
  #needs(put: Operation, hash: string): boolean {
    let base = put.mapHashes[0];
    while (base && base !== hash) base = this.#maps.get(base)?.put.mapHashes[0];
    return base === hash;
  }

  #use(hash = ""): KeptMap | undefined {
    const map = this.#maps.get(hash);
    if (map) {
      this.#maps.delete(hash);
      this.#maps.set(hash, map);
    }
    return map;
  }

  async #restore(map: KeptMap, deadline: number): Promise<void> {
    try {
      // Other requests will wait for this put, so the first one's haste must not cut it short.
      const putDeadline = Math.max(deadline, performance.now() + this.#putTimeoutMs);
      const { result } = await this.send(map.put, putDeadline);
      if (result.case === "putMap" && result.value.hash !== map.hash) {
        throw new ServiceError(ErrorCode.UNKNOWN_VERSION, `its hash is now ${result.value.hash}`);
      }
      map.restoredAt = performance.now();
    } catch (cause) {
      if (!(cause instanceof ServiceError)) throw cause;
      const message = `the map ${map.hash} could not be put again: ${cause.message}`;
      throw new ServiceError(cause.code, message, { cause });
    } finally {
      map.restoring = undefined;
    }
  }
}

/** Of several versions, the one that the refusal quotes. */
function lackingHash({ mapHashes }: Operation, refusal: string): string | undefined {
  if (mapHashes.length === 1) return mapHashes[0];
  return mapHashes.find((hash) => refusal.includes(`"${hash}"`));
}

function bytesOf(put: Operation): number {
  return OVERHEAD_BYTES + put.bytes.length;
}

function decodePut(put: Operation): PutMap {
  return fromBinary(RequestSchema, put.bytes).operation.value as PutMap;
}

/**
 * One put that does the work of both, for the newest agents if there are too many. It leaves out
 * `replaces`, since that map may be in use again by then.
 */
function putToKeep(newer: PutMap, older = newer): Operation {
  // An edit's base may be gone when it is needed, so it never replaces an earlier put.
  const { source } = newer.source.case === "edited" ? older : newer;
  const index: Agent[] = [];
  for (const agent of [...newer.index, ...older.index]) {
    if (!index.some((listed) => equals(AgentSchema, listed, agent))) index.push(agent);
  }
  const value = { source, index: index.slice(0, MOST_INDEXED_AGENTS) };
  return encodeOperation({ case: "putMap", value });
}

function awaitPut(put: Promise<void>, deadline: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = after(deadline - performance.now(), () => {
      reject(new ServiceError(ErrorCode.DEADLINE, "the map was not put again in time"));
    });
    put.finally(cancel).then(resolve, reject);
  });
}
