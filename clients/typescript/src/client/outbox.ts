// Each match's events wait in a queue until the recorder has acknowledged them.
//
// A match has one request in flight, with the oldest of its events, so they are stored in order and
// those that are added meanwhile share the next. A request that is refused for its content is sent
// again in halves, until the event at fault is alone and can be dropped.

import { checkUint32 } from "../decoder/integers.js";
import { checkTime } from "../decoder/time.js";
import { ErrorCode } from "../generated/octway/v1/service_pb.js";
import type { ClientOptions } from "./client.js";
import { checkTimeout, DEFAULT_TIMEOUT_MS, Dispatcher } from "./dispatcher.js";
import { checkAmount, ServiceError } from "./error.js";
import { decodeEvent, encodeEvent, encodeRecord, type UnitEvent } from "./events.js";
import type { RecordRequest } from "./messages.js";
import { after, type Cancel } from "./timer.js";

// Well within a server's default limits on one request.
const REQUEST_EVENTS = 1024;
const REQUEST_BYTES = 512 * 1024;
const RETRY_MS = 250;
// About what each takes beside its own bytes or name.
const EVENT_OVERHEAD_BYTES = 220;
const QUEUE_OVERHEAD_BYTES = 1024;

/** Events that will never be stored. There are none if only the match's clock was dropped. */
export interface DroppedEvents {
  readonly match: string;
  readonly events: readonly UnitEvent[];
  /** OVERLOADED if the outbox was full, and otherwise the recorder's refusal. */
  readonly error: ServiceError;
}

export interface OutboxOptions extends Omit<ClientOptions, "mapMemoryBytes"> {
  /** Bounds what it keeps, at about 300 bytes a walk. 64 MiB unless set. */
  capacityBytes?: number;
  onDrop?: (dropped: DroppedEvents) => void;
}

interface Queue {
  readonly match: string;
  /** Encoded, which takes a fraction of a Walk's memory. */
  readonly events: Uint8Array[];
  now: number;
  ticksPerSecond: number;
  isClockUnsent: boolean;
  /** The most events for its next request. */
  batchSize: number;
  cancelRetry?: Cancel;
}

/** Keeps a game's events until a recorder has stored them, however long that takes. */
export class Outbox {
  readonly #dispatcher: Dispatcher;
  readonly #timeoutMs: number;
  readonly #capacityBytes: number;
  readonly #onDrop: OutboxOptions["onDrop"];
  /** By match, those that have something to send. */
  readonly #queues = new Map<string, Queue>();
  readonly #flushes = new Set<() => void>();
  #bytes = 0;
  #stored = 0;
  #waiting = 0;
  #dropped = 0;
  #failure?: Error;
  #closed = false;

  /** It has a connection of its own, with these addresses and options. */
  constructor(addresses: string | readonly string[], options: OutboxOptions = {}) {
    this.#dispatcher = new Dispatcher(addresses, options);
    this.#timeoutMs = checkTimeout(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    this.#capacityBytes = checkAmount("capacityBytes", options.capacityBytes ?? 64 * 2 ** 20);
    this.#onDrop = options.onDrop;
  }

  /** Each event that was added is stored, waiting or dropped. */
  get stored(): number {
    return this.#stored;
  }

  get waiting(): number {
    return this.#waiting;
  }

  get dropped(): number {
    return this.#dropped;
  }

  /** Why the last attempt failed, until one succeeds. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  /**
   * With no events, this only tells the time. If there is no room it drops these events, keeps the
   * older ones, and returns false. It throws for a bad argument, and has then added nothing.
   */
  add({ match, events = [], now = 0, ticksPerSecond = 0 }: RecordRequest): boolean {
    if (this.#closed) throw new Error("the outbox is closed");
    if (typeof match !== "string") throw new TypeError("match must be a string");
    // The clock goes with every event of its match, so a bad one would have them all refused.
    checkTime(now);
    checkUint32("ticksPerSecond", ticksPerSecond);
    const encoded = events.map(encodeEvent);
    const bytes = eventBytes(encoded);
    const known = this.#queues.get(match);
    if (bytes + (known ? 0 : queueBytes(match)) > this.#capacityBytes - this.#bytes) {
      this.#drop({ match, events: [...events], error: this.#noRoom() });
      return false;
    }
    const queue = known ?? this.#open(match);
    for (const event of encoded) queue.events.push(event);
    queue.now = Math.max(queue.now, now);
    if (ticksPerSecond > 0) queue.ticksPerSecond = ticksPerSecond;
    queue.isClockUnsent = true;
    this.#waiting += encoded.length;
    this.#bytes += bytes;
    return true;
  }

  /** Waits until nothing is left to send, or for that long. Resolves to whether it is empty. */
  async flush(waitMs = Infinity): Promise<boolean> {
    checkAmount("waitMs", waitMs);
    if (this.#queues.size > 0 && !this.#closed) {
      await new Promise<void>((resolve) => {
        const end = (): void => {
          cancel();
          this.#flushes.delete(end);
          resolve();
        };
        const cancel = after(waitMs, end);
        this.#flushes.add(end);
      });
    }
    return this.#queues.size === 0;
  }

  /** Lets Node exit. Events that still wait are lost, so flush it first. */
  close(): void {
    this.#closed = true;
    this.#dispatcher.close();
    for (const queue of this.#queues.values()) queue.cancelRetry?.();
    for (const end of this.#flushes) end();
  }

  #open(match: string): Queue {
    const clock = { now: 0, ticksPerSecond: 0, isClockUnsent: false };
    const queue = { match, events: [], ...clock, batchSize: REQUEST_EVENTS };
    this.#queues.set(match, queue);
    this.#bytes += queueBytes(match);
    // Not at once, so that the events of one tick share a request.
    queueMicrotask(() => void this.#drain(queue));
    return queue;
  }

  async #drain(queue: Queue): Promise<void> {
    while (queue.events.length > 0 || queue.isClockUnsent) {
      try {
        await this.#sendOldest(queue);
      } catch (error) {
        queue.isClockUnsent = true;
        if (this.#closed) return;
        this.#failure = error instanceof Error ? error : new Error(String(error));
        queue.cancelRetry = after(RETRY_MS, () => void this.#drain(queue));
        return;
      }
    }
    this.#queues.delete(queue.match);
    this.#bytes -= queueBytes(queue.match);
    if (this.#queues.size === 0) for (const end of this.#flushes) end();
  }

  /** Rejects if the same events are to be sent again after a pause. */
  async #sendOldest(queue: Queue): Promise<void> {
    const events = nextBatch(queue);
    queue.isClockUnsent = false;
    try {
      const deadline = performance.now() + this.#timeoutMs;
      const { result } = await this.#dispatcher.send(encodeRecord(queue, events), deadline);
      if (result.case === "error") throw new ServiceError(result.value.code, result.value.message);
      this.#failure = undefined;
      this.#stored += events.length;
      queue.batchSize = Math.min(2 * queue.batchSize, REQUEST_EVENTS);
    } catch (error) {
      if (!blamesContent(error)) throw error;
      if (events.length > 1) {
        queue.batchSize = Math.floor(events.length / 2);
        return;
      }
      this.#drop({ match: queue.match, events: events.map(decodeEvent), error });
      // The clock was refused with the event, and may yet be taken without it.
      if (events.length === 1) queue.isClockUnsent = true;
    }
    this.#waiting -= events.length;
    this.#bytes -= eventBytes(queue.events.splice(0, events.length));
  }

  #drop(dropped: DroppedEvents): void {
    this.#dropped += dropped.events.length;
    // Apart from the outbox's own work, so that the callback may add, close or throw.
    queueMicrotask(() => this.#onDrop?.(dropped));
  }

  #noRoom(): ServiceError {
    const cause = this.#failure ? `; ${this.#failure.message}` : "";
    const message = `the outbox has no room within its ${this.#capacityBytes} bytes${cause}`;
    return new ServiceError(ErrorCode.OVERLOADED, message);
  }
}

function eventBytes(events: readonly Uint8Array[]): number {
  return events.reduce((sum, event) => sum + EVENT_OVERHEAD_BYTES + event.length, 0);
}

function queueBytes(match: string): number {
  return QUEUE_OVERHEAD_BYTES + 2 * match.length;
}

/** The oldest events that fit in a request. The first always does. */
function nextBatch({ events, batchSize }: Queue): Uint8Array[] {
  let bytes = 0;
  return events.slice(0, batchSize).filter((event, i) => {
    bytes += event.length;
    return i === 0 || bytes <= REQUEST_BYTES;
  });
}

function blamesContent(error: unknown): error is ServiceError {
  if (!(error instanceof ServiceError)) return false;
  return error.code === ErrorCode.BAD_REQUEST || error.code === ErrorCode.TOO_BIG;
}
