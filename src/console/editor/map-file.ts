// A map as octway's lossless format has it. docs/maps.md describes that.

import type { Rect } from "../base/geometry.js";
import { type GridMap, MAX_CELLS, MAX_SIDE, terrainsOf } from "../map/grid-map.js";
import { SQUARES, TILINGS } from "../map/tiling.js";
import { rectOf, type Tile } from "../server/messages.js";

const FORMAT = "octway-map";
const VERSION = 2;

export interface FileArea extends Rect {
  name: string;
  kind: string;
}

export interface Warp extends FileArea {
  to_map: string;
  to_area?: string;
  to_x?: number;
  to_y?: number;
  cost?: number;
}

/** All but the tables. A member that is not named here, such as an area's properties, is kept. */
export interface Head {
  diagonal_cost?: number;
  grid?: string;
  tile_width?: number;
  tile_height?: number;
  origin_x?: number;
  origin_y?: number;
  y_up?: boolean;
  isometric?: boolean;
  terrain: Partial<Tile>[];
  areas: FileArea[];
  warps: Warp[];
  placement?: object;
}

export interface MapFile {
  readonly head: Head;
  readonly width: number;
  readonly height: number;
  readonly cells: Uint8Array;
  readonly barriers: Uint8Array;
}

export function blankFile(pixelWidth: number, pixelHeight: number, cellSize: number): MapFile {
  const width = cellsAlong("width", pixelWidth, cellSize);
  const height = cellsAlong("height", pixelHeight, cellSize);
  checkSize(width, height);
  const terrain = [
    { value: 2, name: "Road", cost: 0.5 },
    { value: 3, name: "Mud", cost: 3 },
    { value: 4, name: "Water", blocked: true },
  ];
  const head = { tile_width: cellSize, tile_height: cellSize, terrain, areas: [], warps: [] };
  const blank = () => new Uint8Array(width * height);
  return { head, width, height, cells: blank(), barriers: blank() };
}

/** From parsed JSON. */
export function readFile(json: unknown): MapFile {
  const { format, version, tiles, barriers, ...rest } = (json ?? {}) as Record<string, unknown>;
  if (format !== FORMAT) throw new Error("It is not in octway's own format.");
  if (version !== 1 && version !== VERSION)
    throw new Error(`This release reads versions 1 to ${VERSION} of octway's format.`);
  const rows: unknown[] = Array.isArray(tiles) ? tiles : [];
  const [width, height] = [Array.isArray(rows[0]) ? rows[0].length : 0, rows.length];
  checkSize(width, height);
  const table = (name: string, value: unknown) => {
    const bytes = new Uint8Array(width * height);
    if (value !== undefined) readTable(name, value, width, bytes);
    return bytes;
  };
  const rectangles = <Item>(list: unknown) =>
    objectsIn(list).map((item) => ({ name: "", kind: "", ...item, ...rectOf(item) }) as Item);
  const head = {
    ...rest,
    terrain: objectsIn(rest.terrain),
    areas: rectangles<FileArea>(rest.areas),
    warps: rectangles<Warp>(rest.warps),
  };
  return {
    head,
    width,
    height,
    cells: table("tiles", tiles),
    barriers: table("barriers", barriers),
  };
}

/** With a line for each row, terrain, area and warp, so that it diffs well. */
export function fileText({ head, width, cells, barriers }: MapFile): string {
  const lines = (items: string[]) => `[${items.map((item) => `\n  ${item}`).join()}\n]`;
  const members = Object.entries({ format: FORMAT, version: VERSION, ...head }).map(
    ([name, value]: [string, unknown]) => {
      const items = Array.isArray(value) && value.map((item) => JSON.stringify(item));
      return `${JSON.stringify(name)}: ${items ? lines(items) : JSON.stringify(value)}`;
    },
  );
  const table = (bytes: Uint8Array) => lines(rowsOf(bytes, width).map((row) => `[${row}]`));
  if (barriers.some(Boolean)) members.push(`"barriers": ${table(barriers)}`);
  return `{\n${[...members, `"tiles": ${table(cells)}`].join(",\n")}\n}\n`;
}

/** Each as numbers with commas between them. */
export function rowsOf(bytes: Uint8Array, width: number): string[] {
  return Array.from({ length: bytes.length / width }, (_, y) =>
    bytes.subarray(y * width, (y + 1) * width).join(),
  );
}

/** It shares the file's tables. `used` are the tile values that may be among its cells. */
export function mapOf(name: string, file: MapFile, used: number[]): GridMap {
  const { head, width, height, cells, barriers } = file;
  // In the file, 0 stands for the default.
  const orElse = (value: number | undefined, usual: number) => (value ?? 0) || usual;
  return {
    name,
    x: 0,
    y: 0,
    width,
    height,
    cells,
    barriers,
    terrains: terrainsOf(head.terrain, used),
    areas: head.areas.map((area) => ({ ...area })),
    links: head.warps.map((warp) => ({ ...warp, toMap: warp.to_map })),
    tiling: TILINGS.find((tiling) => tiling.name === head.grid) ?? SQUARES,
    yUp: head.y_up ?? false,
    isometric: head.isometric ?? false,
    diagonalCost: orElse(head.diagonal_cost, Math.SQRT2),
    tileWidth: orElse(head.tile_width, 1),
    tileHeight: orElse(head.tile_height, 1),
  };
}

function objectsIn(list: unknown = []): object[] {
  if (Array.isArray(list) && list.every((item) => item && typeof item === "object"))
    return list as object[];
  throw new Error("Its terrain, areas and warps must be lists of objects.");
}

function readTable(name: string, table: unknown, width: number, bytes: Uint8Array): void {
  const height = bytes.length / width;
  if (!Array.isArray(table) || table.length !== height)
    throw new Error(`“${name}” does not have ${height} rows.`);
  table.forEach((row: unknown, y) => {
    if (!Array.isArray(row) || row.length !== width || row.some((n: number) => (n & 255) !== n))
      throw new Error(`Row ${y} of “${name}” is not ${width} whole numbers from 0 to 255.`);
    bytes.set(row as number[], y * width);
  });
}

function checkSize(width: number, height: number): void {
  if (width * height === 0) throw new Error("It has no cells.");
  if (Math.max(width, height) > MAX_SIDE || width * height > MAX_CELLS) {
    throw new Error(
      `${width} × ${height} cells is too many. A map has at most 2^26, and ${MAX_SIDE} a side.`,
    );
  }
}

function cellsAlong(side: string, pixels: number, cellSize: number): number {
  const spare = pixels % cellSize;
  if (spare === 0) return pixels / cellSize;
  const fits = [pixels - spare, pixels - spare + cellSize].filter(Boolean).join(" or ");
  throw new Error(
    `A cell size of ${cellSize} does not divide the ${side} of ${pixels}. Try a ${side} of ${fits}.`,
  );
}
