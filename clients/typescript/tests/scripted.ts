// A transport that stands in for servers, with no socket.

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { ErrorCode, Transport } from "octway/client";

import { frame } from "../dist/client/frames.js";
import {
  type Request,
  RequestSchema,
  ResponseSchema,
} from "../dist/generated/octway/v1/service_pb.js";

export type Answer = Extract<MessageInitShape<typeof ResponseSchema>, { $typeName?: undefined }>;

/** An answer has its request's id unless it gives another. */
export function scripted(answer: (request: Request, address: string) => Answer): Transport {
  return (address, events) => {
    setImmediate(() => events.opened());
    return {
      send(bytes) {
        const request = fromBinary(RequestSchema, bytes.subarray(4));
        const response = create(ResponseSchema, { id: request.id, ...answer(request, address) });
        setImmediate(() => events.received(frame(toBinary(ResponseSchema, response))));
      },
      close: () => undefined,
    };
  };
}

export function refusal(code: ErrorCode, message = "the script says no"): Answer {
  return { result: { case: "error", value: { code, message } } };
}
