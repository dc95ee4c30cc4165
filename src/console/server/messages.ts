// The parts of the protocol that the console uses, as JSON. A reply leaves out what is zero, and
// gives 64-bit numbers as text.

import { type Cell, GridPath, Walk, type WalkFields } from "../base/decoder.js";
import type { Rect } from "../base/geometry.js";

export interface Tile {
  value: number;
  blocked: boolean;
  cost: number;
  name: string;
}

export interface Patch extends Rect {
  readonly tile: number;
  readonly keepBlocked?: boolean;
}

export interface Barrier extends Cell {
  readonly directions: number;
}

export interface Area extends Rect {
  readonly name: string;
  readonly kind: string;
}

export interface Link extends Area {
  readonly toMap: string;
}

export interface MapInfo {
  name: string;
  hash: string;
  width: number;
  height: number;
  tileWidth?: number;
  tileHeight?: number;
  yUp?: boolean;
  isometric?: boolean;
  tiles?: Partial<Tile>[];
  revision?: string;
}

export interface MapData {
  width: number;
  height: number;
  cells: string;
  tiles?: Partial<Tile>[];
  diagonalCost?: number;
  barriers?: string;
  grid?: string;
}

export interface World {
  map?: string;
  mapHash?: string;
  data?: MapData;
  patches?: readonly Partial<Patch>[];
  occupied?: readonly number[];
  barriers?: readonly Partial<Barrier>[];
  indexed?: boolean;
}

export interface Agent {
  size?: number;
  tiles?: Partial<Tile>[];
  leaveBlockedStart?: boolean;
}

/** What the console draws of a Find or a Check. The rest is sent on as it is. */
export interface Question {
  world?: World;
  agent?: Agent;
  starts?: Partial<Cell>[];
  goals?: Partial<Rect>[];
  paths?: PathMessage[];
}

export interface Verdict {
  fault: string;
  steps?: number;
  last?: Partial<Cell>;
  cost?: number;
}

export type WalkMessage = Omit<WalkFields, "path" | "startTime" | "offset"> & {
  path?: PathMessage;
  startTime?: string;
  offset?: string;
};

export interface TravelStage {
  map: string;
  route: Route;
  link?: Partial<Link>;
}

/** Of GET files. */
export interface FileReport {
  stamp?: string;
  refused?: { name: string; message: string; served: boolean; entries: object[] }[];
  refusedCount?: number;
  trouble?: string;
}

/** Of POST read_path. Text is empty, and a size 0, where the pasted text gives none. */
export interface Pasted {
  map: string;
  mapHash: string;
  path?: PathMessage;
  find?: Question;
  check?: Question;
  tiling?: string;
  width?: number;
  height?: number;
  logged?: {
    result: string;
    tag: string;
    time: string;
    cost?: number;
    index: number;
  };
}

interface PathMessage {
  start?: Partial<Cell>;
  goal?: Partial<Cell>;
  moves?: number[];
  legs?: number[];
}

export interface Route {
  outcome: string;
  path?: PathMessage;
  cost?: number;
  algorithm?: string;
}

export interface InfoReply {
  maps?: MapInfo[];
  limits?: { name: string; value?: string }[];
  recorder?: boolean;
}

export interface MatchList {
  matches?: {
    name: string;
    events?: string;
    firstTime?: string;
    lastTime?: string;
    ticksPerSecond: number;
    recordedAt: string;
  }[];
  more?: boolean;
}

export interface WalkEvent {
  unit: string;
  map?: string;
  mapHash?: string;
  walk?: WalkMessage;
}

/** The reply of each POST route. */
export interface Replies {
  find: { routes: [Route, ...Route[]] };
  check: { verdicts: [Verdict] };
  reach: { outcome: string; cells?: number[]; costs?: number[]; directions?: string };
  view: Partial<Rect> & { seen?: string };
  pick: { cells?: Partial<Cell>[] };
  plan: { courses: { ending: string; timeline?: { walks?: WalkMessage[] } }[] };
  travel: { outcome: string; stages?: TravelStage[]; cost?: number };
  get_map: { info: MapInfo; data: MapData; areas?: Partial<Area>[]; links?: Partial<Link>[] };
  snapshot: { events?: WalkEvent[]; cursor?: string; more?: boolean; now?: string };
}

export function cellOf(message: Partial<Cell> | undefined): Cell {
  return { x: 0, y: 0, ...message };
}

export function pathOf({ path }: { path?: PathMessage }): GridPath | undefined {
  return path && new GridPath({ ...path, start: cellOf(path.start), goal: cellOf(path.goal) });
}

/** A size of 0 means 1. */
export function rectOf({ x = 0, y = 0, width = 1, height = 1 }: Partial<Rect>): Rect {
  return { x, y, width, height };
}

export function walkOf(message: WalkMessage): Walk | undefined {
  const path = pathOf(message);
  const [startTime, offset] = [Number(message.startTime ?? 0), Number(message.offset ?? 0)];
  return path && new Walk({ ...message, path, startTime, offset });
}

export function pathMessage({ start, moves, legs, goal, steps }: GridPath): object {
  return { start, moves, legs, goal, steps };
}
