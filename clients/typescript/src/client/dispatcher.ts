import { tcp } from "#tcp";

import { MAX_UINT32 } from "../decoder/integers.js";
import { ErrorCode, type Response } from "../generated/octway/v1/service_pb.js";
import { Backoff } from "./backoff.js";
import { type Call, Connection } from "./connection.js";
import { ServiceError } from "./error.js";
import type { Operation } from "./operation.js";
import { after, type Cancel } from "./timer.js";
import type { Transport } from "./transport.js";

export const DEFAULT_TIMEOUT_MS = 5000;

export function checkTimeout(timeoutMs: number): number {
  if (timeoutMs > 0 && timeoutMs <= MAX_UINT32) return timeoutMs;
  throw new RangeError(`timeoutMs is ${timeoutMs}, and must be above 0 and below 2^32`);
}

interface Replica {
  readonly address: string;
  readonly backoff: Backoff;
  connection?: Connection;
}

/** Sends each request to one replica after another, until one answers or its time is up. */
export class Dispatcher {
  readonly #transport: Transport;
  readonly #token: string;
  /** The one in use comes first. One that fails goes to the back. */
  #replicas: Replica[];
  /** Draining ones too, which their replica may have replaced. */
  readonly #connections = new Set<Connection>();
  /** Calls that are on no connection, and the timers of their deadlines. */
  readonly #waiting = new Map<Call, Cancel>();
  #cancelWake?: Cancel;
  #lastCause = "no connection has opened yet";
  #closed = false;

  constructor(
    addresses: string | readonly string[],
    { transport, token }: { transport?: Transport; token?: string },
  ) {
    this.#transport = transport ?? tcp;
    this.#token = token ?? "";
    this.#replicas = [addresses].flat().map((address) => ({ address, backoff: new Backoff() }));
    if (this.#replicas.length === 0) throw new RangeError("a client needs at least one address");
  }

  /** Resolves to the operation's result, or to an error that is no refusal. */
  send(operation: Operation, deadline: number): Promise<Response> {
    return new Promise((resolve, reject) => {
      this.#wait({ operation, deadline, resolve, reject });
      this.#dispatch();
    });
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#connections) {
      for (const call of connection.close()) this.#wait(call);
    }
    this.#dispatch();
  }

  #wait(call: Call): void {
    const expire = (): void => {
      this.#waiting.delete(call);
      const message = `no address took the request in time; last: ${this.#lastCause}`;
      call.reject(new ServiceError(ErrorCode.DEADLINE, message));
    };
    const leftMs = call.deadline - performance.now();
    if (leftMs > 0) this.#waiting.set(call, after(leftMs, expire));
    else expire();
  }

  #take(call: Call): Call {
    this.#waiting.get(call)?.();
    this.#waiting.delete(call);
    return call;
  }

  #failWaiting(error: unknown): void {
    for (const call of this.#waiting.keys()) this.#take(call).reject(error);
  }

  #dispatch(): void {
    this.#cancelWake?.();
    if (this.#closed) this.#failWaiting(new Error("the client is closed"));
    if (this.#waiting.size === 0) return;

    const now = performance.now();
    const replica = this.#replicas.find(({ backoff }) => backoff.restsUntil <= now);
    if (!replica) {
      const soonest = Math.min(...this.#replicas.map(({ backoff }) => backoff.restsUntil));
      this.#cancelWake = after(soonest - now, () => this.#dispatch());
      return;
    }
    this.#replicas = [replica, ...this.#others(replica)];
    try {
      if (!replica.connection || replica.connection.isSpent) {
        replica.connection = this.#connect(replica);
      }
    } catch (error) {
      // Left in front, it would fail every later request too.
      this.#sendToBack(replica);
      this.#failWaiting(error);
      return;
    }
    for (const call of this.#waiting.keys()) {
      if (!replica.connection.hasRoom) break;
      replica.connection.send(this.#take(call));
    }
  }

  #connect(replica: Replica): Connection {
    const connection: Connection = new Connection(this.#transport, replica.address, this.#token, {
      ready: () => this.#dispatch(),
      answered: () => replica.backoff.reset(),
      failed: (cause, calls) => {
        this.#lastCause = `${replica.address}: ${cause}`;
        replica.backoff.fail(performance.now());
        this.#sendToBack(replica);
        for (const call of calls) this.#wait(call);
        this.#dispatch();
      },
      denied: (error) => {
        if (replica === this.#replicas[0]) this.#failWaiting(error);
      },
      closed: () => this.#connections.delete(connection),
    });
    this.#connections.add(connection);
    return connection;
  }

  #sendToBack(replica: Replica): void {
    this.#replicas = [...this.#others(replica), replica];
  }

  #others(replica: Replica): Replica[] {
    return this.#replicas.filter((other) => other !== replica);
  }
}
