import { type Cell, fromBase64 } from "../base/decoder.js";
import { contains, type Rect } from "../base/geometry.js";
import { present } from "../base/text.js";
import { post } from "../server/api.js";
import type { Area, Barrier, Link, Tile, World } from "../server/messages.js";
import { SQUARES, type Tiling, TILINGS } from "./tiling.js";

export const FLOOR = 0;
export const WALL = 1;
export const BLOCKED = Infinity;
export const MAX_SIDE = 32_768;
export const MAX_CELLS = 2 ** 26;

const PLAIN_AREA: Area = { name: "", kind: "", x: 0, y: 0, width: 1, height: 1 };

export interface Terrain {
  readonly value: number;
  readonly name: string;
  readonly cost: number;
}

export interface GridMap extends Rect {
  readonly name: string;
  /** How a request names it. A draft has none. */
  readonly world?: World;
  readonly hash?: string;
  readonly revision?: string;
  /** Tile values, row 0 first. */
  readonly cells: Uint8Array;
  /** By tile value, in order: floor, wall, and each other that the map uses or defines. */
  readonly terrains: ReadonlyMap<number, Terrain>;
  /** For each cell, a bit for each direction in which it may not be left. */
  readonly barriers?: Uint8Array;
  readonly areas: readonly Area[];
  readonly links: readonly Link[];
  readonly tiling: Tiling;
  readonly yUp: boolean;
  readonly isometric: boolean;
  readonly diagonalCost: number;
  readonly tileWidth: number;
  readonly tileHeight: number;
}

export async function fetchMap(name: string, world: World = { map: name }): Promise<GridMap> {
  const { reply } = await post("get_map", { world });
  const { info, data, areas = [], links = [] } = reply;
  const cells = fromBase64(data.cells);
  return {
    name,
    world,
    hash: info.hash,
    revision: info.revision,
    x: 0,
    y: 0,
    width: data.width,
    height: data.height,
    cells,
    terrains: terrainsOf(data.tiles ?? [], valuesIn(cells)),
    areas: areas.map((area) => ({ ...PLAIN_AREA, ...area })),
    links: links.map((link) => ({ ...PLAIN_AREA, toMap: "", ...link })),
    barriers: data.barriers ? fromBase64(data.barriers) : undefined,
    tiling: TILINGS.find(({ grid }) => grid === data.grid) ?? SQUARES,
    yUp: info.yUp ?? false,
    isometric: info.isometric ?? false,
    diagonalCost: data.diagonalCost ?? Math.SQRT2,
    tileWidth: info.tileWidth ?? 1,
    tileHeight: info.tileHeight ?? 1,
  };
}

export function valuesIn(cells: Uint8Array): number[] {
  const used = new Uint8Array(256);
  for (const value of cells) used[value] = 1;
  return [...used.keys()].filter((value) => used[value]);
}

export function terrainsOf(tiles: Partial<Tile>[], used: number[] = []): Map<number, Terrain> {
  const defined = new Map(tiles.map((tile) => [tile.value ?? FLOOR, tile]));
  const values = [FLOOR, WALL, ...used, ...defined.keys()].sort((a, b) => a - b);
  return new Map(
    values.map((value) => {
      const { name, blocked, cost = 1 } = defined.get(value) ?? { blocked: value !== FLOOR };
      // A table's terrain is named by its own number.
      const label =
        name && name !== String(value) ? name : (["Floor", "Wall"][value] ?? `Tile ${value}`);
      return [value, { value, name: label, cost: blocked ? BLOCKED : cost }];
    }),
  );
}

export function terrainAt(map: GridMap, cell: Cell): Terrain | undefined {
  return contains(map, cell)
    ? map.terrains.get(map.cells[cell.y * map.width + cell.x] ?? WALL)
    : undefined;
}

export function isOpen(map: GridMap, cell: Cell): boolean {
  return (terrainAt(map, cell)?.cost ?? BLOCKED) !== BLOCKED;
}

/** The cell must be on the map. */
export function barredFrom({ barriers, width }: GridMap, { x, y }: Cell): number {
  return barriers?.[y * width + x] ?? 0;
}

/** The map with a request's barriers in place of its own. */
export function withBarriers(map: GridMap, changes: readonly Partial<Barrier>[] = []): GridMap {
  if (changes.length === 0) return map;
  const barriers = map.barriers?.slice() ?? new Uint8Array(map.cells.length);
  for (const { x = 0, y = 0, directions = 0 } of changes) {
    if (contains(map, { x, y })) barriers[y * map.width + x] = directions;
  }
  return { ...map, barriers };
}

export function sizeText({ width, height, yUp, tiling, isometric }: GridMap): string {
  const size = [`${width} × ${height}`, tiling.hexagons && "hexagons", isometric && "isometric"];
  return `${present(size).join(" ")}, y ${yUp ? "up" : "down"}`;
}

export function isDoor(area: Area): boolean {
  return area.kind.toLowerCase() === "door";
}

export function costText(cost: number): string {
  return cost === BLOCKED ? "blocked" : `cost ${cost}`;
}

/** The open cell in the nearest ring around `centre`, or `centre` if the map has none. */
export function openCellNear(map: GridMap, centre: Cell): Cell {
  for (let ring = 0; ring < Math.max(map.width, map.height); ring++) {
    for (
      let y = Math.max(0, centre.y - ring);
      y <= Math.min(map.height - 1, centre.y + ring);
      y++
    ) {
      const stride = Math.abs(y - centre.y) === ring ? 1 : 2 * ring;
      for (let x = centre.x - ring; x <= centre.x + ring; x += stride) {
        if (isOpen(map, { x, y })) return { x, y };
      }
    }
  }
  return centre;
}

export function tileOf({ value, cost }: Omit<Terrain, "name">): Partial<Tile> {
  return cost === BLOCKED ? { value, blocked: true } : { value, cost };
}
