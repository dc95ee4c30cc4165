export {
  Algorithm,
  Corners,
  Ending,
  ErrorCode,
  Fault,
  Grid,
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
  type MatchInfo,
  type MatchList,
  type UnitEvent,
  type WalkEvent,
} from "./events.js";
export type * from "./messages.js";
export { type DroppedEvents, Outbox, type OutboxOptions } from "./outbox.js";
export type { Link, LinkEvents, Transport } from "./transport.js";
