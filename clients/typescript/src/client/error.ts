import type { ErrorCode } from "../generated/octway/v1/service_pb.js";

/** The request did not run. "There is no path" is an Outcome, not an error. */
export class ServiceError extends Error {
  override readonly name = "ServiceError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause: unknown },
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
