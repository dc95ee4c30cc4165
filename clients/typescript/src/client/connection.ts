import { fromBinary } from "@bufbuild/protobuf";

import { clamp, MAX_UINT32 } from "../decoder/integers.js";
import {
  ErrorCode,
  type ErrorReply,
  type Response,
  ResponseSchema,
} from "../generated/octway/v1/service_pb.js";
import { messageOf, ServiceError } from "./error.js";
import { frame, FrameReader } from "./frames.js";
import { encodeHeader, encodeOperation, type Operation } from "./operation.js";
import { after, type Cancel } from "./timer.js";
import type { Link, Transport } from "./transport.js";

const OPEN_MS = 1000;
const GRACE_MS = 250;
const AUTH_ID = 1;
const LAST_ID = MAX_UINT32;

/** A request, through all of its attempts. */
export interface Call {
  readonly operation: Operation;
  /** On the clock of performance.now(). */
  readonly deadline: number;
  resolve(response: Response): void;
  reject(error: unknown): void;
}

export interface ConnectionEvents {
  /** It has opened, or is no longer full. */
  ready(): void;
  /** The server gave an answer that is no refusal. */
  answered(): void;
  /** The address needs a rest, and these calls another attempt. */
  failed(cause: string, calls: readonly Call[]): void;
  denied(error: ServiceError): void;
  closed(): void;
}

interface Attempt {
  readonly call: Call;
  readonly cancelTimeout: Cancel;
}

/** One stream to one server, and the requests that are due on it. */
export class Connection {
  #state: "opening" | "open" | "draining" | "closed" = "opening";
  readonly #events: ConnectionEvents;
  readonly #link: Link;
  readonly #cancelOpenTimeout: Cancel;
  readonly #frames = new FrameReader();
  readonly #due = new Map<number, Attempt>();
  #lastId = AUTH_ID;
  #piecesReceived = 0;

  constructor(transport: Transport, address: string, token: string, events: ConnectionEvents) {
    this.#events = events;
    this.#link = transport(address, {
      opened: () => this.#greet(token),
      received: (piece) => this.#receive(piece),
      emptied: () => events.ready(),
      closed: (cause) => this.#lose(cause),
    });
    this.#cancelOpenTimeout = after(OPEN_MS, () => this.#lose("it took over a second to open"));
  }

  /** With nothing due, only another request can show that the server has fallen silent. */
  get hasRoom(): boolean {
    return this.#state === "open" && (this.#due.size === 0 || !this.#link.isFull?.());
  }

  /** It will take no more requests. */
  get isSpent(): boolean {
    return this.#state === "draining" || this.#state === "closed";
  }

  send(call: Call): void {
    const id = ++this.#lastId;
    const leftMs = clamp(Math.ceil(call.deadline - performance.now()), 1, MAX_UINT32);
    const piecesBefore = this.#piecesReceived;
    const cancelTimeout = after(leftMs + GRACE_MS, () => {
      this.#take(id);
      call.reject(new ServiceError(ErrorCode.DEADLINE, "the server did not answer in time"));
      if (this.#piecesReceived === piecesBefore) this.#lose("the server fell silent");
      else this.#settle();
    });
    this.#due.set(id, { call, cancelTimeout });
    if (id === LAST_ID) this.#state = "draining";
    this.#write(id, leftMs, call.operation);
  }

  /** Returns the calls that were still due. */
  close(): Call[] {
    this.#state = "closed";
    this.#cancelOpenTimeout();
    try {
      this.#link.close();
    } catch {
      // The link is given up either way, and its calls must go on.
    }
    this.#events.closed();
    return [...this.#due.keys()].flatMap((id) => this.#take(id) ?? []);
  }

  // Requests wait for the answer to Auth: if a server closed on them unread, the reset that
  // follows could overtake its refusal.
  #greet(token: string): void {
    if (this.#state !== "opening") return;
    if (token) this.#write(AUTH_ID, OPEN_MS, encodeOperation({ case: "auth", value: { token } }));
    else this.#open();
  }

  #write(id: number, timeoutMs: number, operation: Operation): void {
    try {
      this.#link.send(frame(encodeHeader(id, timeoutMs), operation.bytes));
    } catch (error) {
      this.#lose(messageOf(error));
    }
  }

  #open(): void {
    this.#cancelOpenTimeout();
    this.#state = "open";
    this.#events.ready();
  }

  #receive(piece: Uint8Array): void {
    this.#piecesReceived++;
    try {
      for (const message of this.#frames.read(piece)) {
        if (this.#state === "closed") return;
        this.#handle(fromBinary(ResponseSchema, message));
        this.#settle();
      }
    } catch (error) {
      this.#lose(`what came is not a reply: ${messageOf(error)}`);
    }
  }

  /** Throws if `response` answers nothing that was asked. */
  #handle(response: Response): void {
    const { id, result } = response;
    if (result.case === "error" && (id === 0 || this.#state === "opening")) {
      this.#handleConnectionError(result.value, id === AUTH_ID);
    } else if (result.case === "auth" && id === AUTH_ID && this.#state === "opening") {
      this.#open();
    } else if (id <= AUTH_ID || id > this.#lastId) {
      throw new Error(`no request has the id ${id}`);
    } else {
      this.#handleAnswer(response);
    }
  }

  #handleAnswer(response: Response): void {
    const { id, result } = response;
    const asked = this.#due.get(id)?.call.operation.name;
    if (asked && result.case !== asked && result.case !== "error") {
      throw new Error(`${asked} was answered with ${result.case ?? "nothing"}`);
    }
    const call = this.#take(id); // none if it has timed out
    if (result.case === "error" && isRefusal(result.value)) {
      this.#refuse(result.value, call ? [call] : []);
    } else {
      this.#events.answered();
      call?.resolve(response);
    }
  }

  #handleConnectionError(error: ErrorReply, answersAuth: boolean): void {
    if (error.code === ErrorCode.DRAINING) {
      this.#refuse(error, []);
    } else if (error.code === ErrorCode.DENIED || (answersAuth && !isRefusal(error))) {
      const denial = new ServiceError(ErrorCode.DENIED, error.message);
      if (this.#state === "opening") this.#events.denied(denial);
      for (const call of this.close()) call.reject(denial);
      this.#events.failed(describe(error), []);
    } else {
      if (error.code === ErrorCode.TOO_BIG) {
        this.#takeLargest()?.reject(new ServiceError(error.code, error.message));
      }
      this.#lose(describe(error));
    }
  }

  #refuse(error: ErrorReply, calls: Call[]): void {
    if (error.code === ErrorCode.DRAINING) this.#state = "draining";
    this.#events.failed(describe(error), calls);
  }

  #lose(cause: string): void {
    if (this.#state !== "closed") this.#events.failed(cause, this.close());
  }

  #settle(): void {
    if (this.#due.size > 0) return;
    if (this.#state === "draining") this.close();
    else if (this.#state === "open") this.#events.ready();
  }

  #take(id: number): Call | undefined {
    const attempt = this.#due.get(id);
    this.#due.delete(id);
    attempt?.cancelTimeout();
    return attempt?.call;
  }

  #takeLargest(): Call | undefined {
    let largest = { id: 0, size: 0 };
    for (const [id, { call }] of this.#due) {
      const size = call.operation.bytes.length;
      if (size > largest.size) largest = { id, size };
    }
    return this.#take(largest.id);
  }
}

function isRefusal({ code }: ErrorReply): boolean {
  return code === ErrorCode.OVERLOADED || code === ErrorCode.DRAINING;
}

function describe({ code, message }: ErrorReply): string {
  return `${code in ErrorCode ? ErrorCode[code] : code}: ${message}`;
}
