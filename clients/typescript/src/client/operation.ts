import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { RequestSchema, type Response } from "../generated/octway/v1/service_pb.js";

export type OperationInit = Extract<
  MessageInitShape<typeof RequestSchema>["operation"],
  { case: string }
>;

export type OperationName = OperationInit["case"];

export type ResultOf<Name> = NonNullable<Extract<Response["result"], { case: Name }>["value"]>;

/** A request less its id and timeout. Encoded once, so the caller may change its arguments. */
export interface Operation {
  readonly name: OperationName;
  readonly bytes: Uint8Array;
  /** The versions of maps that it asks for. Only a Travel has more than one. */
  readonly mapHashes: readonly string[];
}

export function encodeOperation(operation: OperationInit, tag?: string): Operation {
  const bytes = toBinary(RequestSchema, create(RequestSchema, { operation, tag }));
  const mapHashes = worldsOf(operation).map((world) => world.mapHash ?? "");
  return { name: operation.case, bytes, mapHashes: mapHashes.filter(Boolean) };
}

/** Protobuf merges messages that follow one another, so this and an operation make a Request. */
export function encodeHeader(id: number, timeoutMs: number): Uint8Array {
  return toBinary(RequestSchema, create(RequestSchema, { id, timeoutMs }));
}

function worldsOf({ case: name, value }: OperationInit): { mapHash?: string }[] {
  if (name === "travel") return value.worlds ?? [];
  if (name === "putMap") return value.source?.case === "edited" ? [value.source.value] : [];
  return "world" in value && value.world ? [value.world] : [];
}
