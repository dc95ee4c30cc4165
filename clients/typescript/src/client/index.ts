export {
  Algorithm,
  Corners,
  ErrorCode,
  Fault,
  type MapInfo,
  Metric,
  Movement,
  Outcome,
} from "../generated/octway/v1/service_pb.js";
export { type CallOptions, Client, type ClientOptions } from "./client.js";
export { ServiceError } from "./error.js";
export {
  type DepartureEvent,
  eventInForce,
  type EventPage,
  type UnitEvent,
  type WalkEvent,
} from "./events.js";
export type * from "./messages.js";
export type { Link, LinkEvents, Transport } from "./transport.js";
