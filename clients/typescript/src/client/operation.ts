import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { RequestSchema, type Response } from "../generated/octway/v1/service_pb.js";

export type OperationInit = Extract<
  MessageInitShape<typeof RequestSchema>["operation"],
  { case: string }
>;

export type OperationName = OperationInit["case"];

export type ResultOf<Name> = Extract<Response["result"], { case: Name }>["value"];

/** A request less its id and timeout. Encoded once, so the caller may change its arguments. */
export interface Operation {
  readonly name: OperationName;
  readonly bytes: Uint8Array;
  /** The version of the map that it asks for, if any. */
  readonly mapHash?: string;
}

export function encodeOperation(operation: OperationInit, mapHash?: string): Operation {
  const bytes = toBinary(RequestSchema, create(RequestSchema, { operation }));
  return { name: operation.case, bytes, mapHash };
}

/** Protobuf merges messages that follow one another, so this and an operation make a Request. */
export function encodeHeader(id: number, timeoutMs: number): Uint8Array {
  return toBinary(RequestSchema, create(RequestSchema, { id, timeoutMs }));
}
