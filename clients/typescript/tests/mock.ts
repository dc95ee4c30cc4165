// A server on loopback whose every answer a test writes.

import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import type { TestContext } from "node:test";

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { ErrorCode } from "octway/client";

import { frame, FrameReader } from "../dist/client/frames.js";
import {
  type Request,
  RequestSchema,
  ResponseSchema,
} from "../dist/generated/octway/v1/service_pb.js";

type Result = MessageInitShape<typeof ResponseSchema>["result"];

/** A request that has come, and the ways to answer it. */
export class Asked {
  constructor(
    readonly request: Request,
    readonly socket: Socket,
  ) {}

  reply(result: Result, id = this.request.id): void {
    this.socket.write(frame(toBinary(ResponseSchema, create(ResponseSchema, { id, result }))));
  }

  fail(code: ErrorCode, id = this.request.id): void {
    this.reply({ case: "error", value: { code, message: "the mock says no" } }, id);
  }

  version(version: string): void {
    this.reply({ case: "info", value: { version } });
  }

  async closed(): Promise<void> {
    if (!this.socket.closed) await new Promise((resolve) => this.socket.once("close", resolve));
  }
}

export interface Mock {
  readonly address: string;
  /** The next request to a mock that has no `answer`. It must be this operation. */
  next(operation: Request["operation"]["case"]): Promise<Asked>;
}

export async function mock(t: TestContext, answer?: (asked: Asked) => void): Promise<Mock> {
  const queue: Asked[] = [];
  const server = createServer({ noDelay: true }, (socket) => {
    const frames = new FrameReader();
    socket.on("error", () => socket.destroy());
    socket.on("data", (piece) => {
      for (const message of frames.read(piece)) {
        const asked = new Asked(fromBinary(RequestSchema, message), socket);
        if (answer) answer(asked);
        else queue.push(asked);
      }
      server.emit("asked");
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    async next(operation) {
      let asked;
      while (!(asked = queue.shift())) await once(server, "asked");
      assert.equal(asked.request.operation.case, operation);
      return asked;
    },
  };
}
