// A map's place in the game's world: positions to world coordinates, and those back to cells.

import { type Cell, CELL_SIZE, type Position } from "./cell.js";
import { invalid } from "./error.js";

/** The part of a MapInfo that places a map in the world. */
export interface MapGeometry {
  /** On hexagons, the spacing of the columns and rows. 0: 1. */
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly originX?: number;
  readonly originY?: number;
  readonly isometric?: boolean;
  /** A value of service.proto's Grid. Squares unless set. */
  readonly grid?: number;
}

/** In the world's own units, such as pixels. */
export interface WorldPoint {
  x: number;
  y: number;
}

/** Which lines of hexagons lie half a cell further on. */
interface Stagger {
  readonly lines: "rows" | "columns";
  readonly odd: boolean;
}

/** By Grid. */
const STAGGERS: readonly (Stagger | null)[] = [
  null,
  { lines: "rows", odd: true },
  { lines: "rows", odd: false },
  { lines: "columns", odd: true },
  { lines: "columns", odd: false },
];

/** Added before rounding down, since 0.3 / 0.1 is just under 3 and would land in cell 2. */
const SLACK = 1e-9;
/** Of regular hexagons that are 1 wide. */
const SQUARED_LINE_SPACING = 0.75;

export function toWorld(position: Position, map: MapGeometry): WorldPoint {
  const { width, height, originX, originY, stagger } = withDefaults(map);
  const column = position.x / CELL_SIZE;
  const row = position.y / CELL_SIZE;
  const x = column + (stagger?.lines === "rows" ? shiftOf(stagger, row) : 0) + 0.5;
  const y = row + (stagger?.lines === "columns" ? shiftOf(stagger, column) : 0) + 0.5;
  return map.isometric
    ? { x: originX + ((x - y) * width) / 2, y: originY + ((x + y) * height) / 2 }
    : { x: originX + x * width, y: originY + y * height };
}

/** The cell that holds a point of the world. It may be off the map. */
export function toCell(point: WorldPoint, map: MapGeometry): Cell {
  const { width, height, originX, originY, stagger } = withDefaults(map);
  const across = (point.x - originX) / width;
  const down = (point.y - originY) / height;
  if (stagger?.lines === "rows") {
    const { index, line } = nearestHexagon(stagger, across, down);
    return checkedCell(index, line);
  }
  if (stagger) {
    const { index, line } = nearestHexagon(stagger, down, across);
    return checkedCell(line, index);
  }
  return map.isometric
    ? checkedCell(roundDown(down + across), roundDown(down - across))
    : checkedCell(roundDown(across), roundDown(down));
}

function withDefaults({ tileWidth, tileHeight, originX = 0, originY = 0, grid = 0 }: MapGeometry) {
  const stagger = STAGGERS[grid];
  if (stagger === undefined) throw invalid(`the grid ${grid} is not one that this library knows`);
  return { width: tileWidth || 1, height: tileHeight || 1, originX, originY, stagger };
}

/** In tiles. It changes evenly from one line to the next, so that a step is straight. */
function shiftOf({ odd }: Stagger, line: number): number {
  const fromEven = Math.abs(line - 2 * Math.round(line / 2));
  return (odd ? fromEven : 1 - fromEven) / 2;
}

/** Of the two lines that a point lies between. The point is in tiles, along and across them. */
function nearestHexagon(stagger: Stagger, along: number, across: number) {
  const nearestIn = (line: number) => {
    const shifted = along - shiftOf(stagger, line);
    const index = roundDown(shifted);
    const [dx, dy] = [shifted - (index + 0.5), across - (line + 0.5)];
    return { index, line, squared: dx * dx + dy * dy * SQUARED_LINE_SPACING };
  };
  const first = nearestIn(Math.floor(across - 0.5));
  const second = nearestIn(first.line + 1);
  return second.squared < first.squared ? second : first;
}

function roundDown(tiles: number): number {
  return Math.floor(tiles + SLACK);
}

function checkedCell(x: number, y: number): Cell {
  if ((x | 0) !== x || (y | 0) !== y) throw invalid("the point is beyond the range of a cell");
  return { x, y };
}
