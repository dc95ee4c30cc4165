// The parts of the protocol that the console uses, as JSON. A reply leaves out what is zero, and
// gives 64-bit numbers as text.

import { type Cell, GridPath, type WalkFields } from "../base/decoder.js";
import type { Rect } from "../base/geometry.js";

export interface Tile {
  value: number;
  blocked: boolean;
  cost: number;
  name: string;
}

export interface Patch extends Rect {
  readonly tile: number;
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
  patches?: readonly Patch[];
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
  walk?: Omit<WalkFields, "path" | "startTime" | "offset"> & {
    path?: PathMessage;
    startTime?: string;
    offset?: string;
  };
}

/** The reply of each POST route. */
export interface Replies {
  find: { routes: [Route] };
  check: { verdicts: [{ fault: string; steps?: number; last?: Partial<Cell>; cost?: number }] };
  reach: { outcome: string; cells?: number[]; costs?: number[] };
  get_map: { info: MapInfo; data: MapData; areas?: Partial<Area>[]; links?: Partial<Link>[] };
  snapshot: { events?: WalkEvent[]; cursor?: string; more?: boolean; now?: string };
}

export function cellOf(message: Partial<Cell> | undefined): Cell {
  return { x: 0, y: 0, ...message };
}

export function pathOf({ path }: { path?: PathMessage }): GridPath | undefined {
  return path && new GridPath({ ...path, start: cellOf(path.start), goal: cellOf(path.goal) });
}
