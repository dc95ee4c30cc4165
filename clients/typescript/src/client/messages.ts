// The protocol's messages in camelCase, with the decoder's paths and plain fields for oneofs.

import type { DescMessage, MessageInitShape } from "@bufbuild/protobuf";

import type { Cell, GridPath, PathFields, Timeline, Walk } from "../decoder/index.js";
import type * as pb from "../generated/octway/v1/service_pb.js";
import type { UnitEvent } from "./events.js";

type Fields<Schema extends DescMessage> = Omit<
  Extract<MessageInitShape<Schema>, { $typeName?: undefined }>,
  "$typeName"
>;

export type World = MessageInitShape<typeof pb.WorldSchema>;
export type Agent = MessageInitShape<typeof pb.AgentSchema>;
export type MapData = MessageInitShape<typeof pb.MapDataSchema>;

export type FindRequest = Omit<Fields<typeof pb.FindSchema>, "costLimit"> & { maxCost?: number };
export type CheckRequest = Omit<Fields<typeof pb.CheckSchema>, "paths"> & {
  /** Sent as they are, for the server to judge. */
  paths: readonly (PathFields & Pick<GridPath, "goal" | "steps">)[];
};
export type ReachRequest = Fields<typeof pb.ReachSchema>;
export type SightRequest = Fields<typeof pb.SightSchema>;
export type ViewRequest = Fields<typeof pb.ViewSchema>;
export type PickRequest = Omit<Fields<typeof pb.PickSchema>, "costLimit" | "order"> & {
  maxCost?: number;
} & ({ seed?: number | bigint; closestTo?: undefined } | { seed?: undefined; closestTo: Cell });
export type TravelRequest = Fields<typeof pb.TravelSchema>;
export type PlanMember = Omit<Fields<typeof pb.MemberSchema>, "timeline"> & { timeline: Timeline };
export type PlanRequest = Omit<Fields<typeof pb.PlanSchema>, "time" | "members" | "others"> & {
  /** The game's clock. Each timeline gives its walks from then on. */
  time: number;
  members: readonly PlanMember[];
  others?: readonly Timeline[];
};
export type GetMapRequest = Fields<typeof pb.GetMapSchema>;
export type PutMapRequest = ({ data: MapData } | { edited: World }) &
  Omit<Fields<typeof pb.PutMapSchema>, "source">;
export type InfoRequest = Fields<typeof pb.InfoSchema>;

export interface RecordRequest {
  match: string;
  events?: readonly UnitEvent[];
  /** The game's clock. */
  now?: number;
  /** 1000 unless set. */
  ticksPerSecond?: number;
}

export interface SnapshotRequest {
  match: string;
  /** The match's latest unless set. 0 is a time. */
  time?: number;
  /** Adds the events that come into force by then. */
  until?: number;
  /** The last unit of the page before. */
  afterUnit?: string;
}

export interface WatchRequest {
  match: string;
  /** A page's cursor. From the beginning unless set. */
  after?: number;
}

export interface ListMatchesRequest {
  /** The last name of the page before. */
  afterMatch?: string;
}

/** A result, and the hash of the map that gave it. */
export type Reply<Result> = Result & { mapHash: string };

export type Route = Omit<pb.Route, "path"> & { path?: GridPath };
export type FindReply = Reply<{ routes: Route[] }>;
export type CheckReply = Reply<pb.CheckReply>;
export type ReachReply = Reply<pb.ReachReply>;
export type SightReply = Reply<pb.SightReply>;
export type ViewReply = Reply<Omit<pb.ViewReply, "$typeName">> & { sees: (cell: Cell) => boolean };
export type PickReply = Reply<{ outcome: pb.Outcome; cells: Cell[]; routes: Route[] }>;
export type PlanReply = Reply<{ courses: Course[] }>;
export type GetMapReply = Reply<pb.GetMapReply>;
export type InfoReply = pb.InfoReply;

export interface Stage {
  map: string;
  mapHash: string;
  route: Route & { path: GridPath };
  /** To take at the path's end. The last stage has none. */
  link?: pb.Link;
}

export interface TravelReply {
  outcome: pb.Outcome;
  stages: Stage[];
  cost: number;
}

export interface Course {
  ending: pb.Ending;
  /** Add each to the member's timeline. There are none if it is KEPT. */
  walks: Walk[];
}
