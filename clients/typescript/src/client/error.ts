import type { ErrorCode } from "../generated/octway/v1/service_pb.js";

/** The request did not run, or its reply does not fit it. "There is no path" is an Outcome. */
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

export function checkAmount(name: string, amount: number): number {
  if (amount >= 0) return amount;
  throw new RangeError(`${name} is ${amount}, and must be 0 or more`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
