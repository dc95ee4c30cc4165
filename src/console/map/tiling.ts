// Where cells lie on the plane that is drawn. Neighbours' centres are 1 apart on every grid, so
// hexagons are regular. The sums are for shifted rows; shifted columns have x and y swapped.

import type { Cell } from "../base/decoder.js";
import { distance, middle, type Point, type Rect, square } from "../base/geometry.js";

/** By direction number. */
export const STEPS: readonly Cell[] = [
  { x: 1, y: 0 },
  { x: 1, y: 1 },
  { x: 0, y: 1 },
  { x: -1, y: 1 },
  { x: -1, y: 0 },
  { x: -1, y: -1 },
  { x: 0, y: -1 },
  { x: 1, y: -1 },
];

const ROW_SPACING = Math.sqrt(3) / 2;

/** What two neighbours share. Its ends are on the plane. */
export interface Side {
  readonly direction: number;
  readonly neighbour: Cell;
  readonly ends: readonly [Point, Point];
}

export interface Tiling {
  /** As the protocol has it. */
  readonly grid: string;
  /** As a map's option and a description have it. */
  readonly name: string;
  readonly hexagons: boolean;
  /** The spacing of the columns and rows on the plane. */
  readonly spacing: Point;
  /** From a place on the map, where cell i spans i to i + 1. */
  toPlane(place: Point): Point;
  cellAt(point: Point): Cell;
  /** The box on the plane that holds these cells. */
  boundsOf(cells: Rect): Rect;
  /** In order round the cell. */
  sidesOf(cell: Cell): Side[];
}

export function centreOf(tiling: Tiling, cell: Cell): Point {
  return tiling.toPlane(middle(square(cell)));
}

/** The sides that face the cells whose centres are 1 away. */
function sidesOf(tiling: Tiling, cell: Cell, length: number): Side[] {
  const centre = centreOf(tiling, cell);
  return STEPS.flatMap((step, direction) => {
    const neighbour = { x: cell.x + step.x, y: cell.y + step.y };
    const other = centreOf(tiling, neighbour);
    if (distance(centre, other) > 1.1) return [];
    const [dx, dy] = [(other.x - centre.x) / 2, (other.y - centre.y) / 2];
    const end = (along: number) => ({
      x: centre.x + dx - dy * along,
      y: centre.y + dy + dx * along,
    });
    return [{ direction, neighbour, ends: [end(-length), end(length)] as const }];
  });
}

export const SQUARES: Tiling = {
  grid: "GRID_SQUARE",
  name: "square",
  hexagons: false,
  spacing: { x: 1, y: 1 },
  toPlane: (place) => place,
  cellAt: ({ x, y }) => ({ x: Math.floor(x), y: Math.floor(y) }),
  boundsOf: (cells) => cells,
  sidesOf: (cell) => sidesOf(SQUARES, cell, 1),
};

class Hexagons implements Tiling {
  readonly grid: string;
  readonly name: string;
  readonly hexagons = true;
  readonly spacing: Point;

  constructor(
    private readonly parity: "odd" | "even",
    private readonly lines: "rows" | "columns",
  ) {
    this.grid = `GRID_HEX_${parity}_${lines}`.toUpperCase();
    this.name = `hex-${parity}-${lines}`;
    this.spacing = this.#swap({ x: 1, y: ROW_SPACING });
  }

  toPlane(place: Point): Point {
    const { x, y } = this.#swap(place);
    return this.#swap({ x: x + this.#shiftAt(y), y: y * ROW_SPACING });
  }

  /** The nearest centre, in the two rows that the point lies between. */
  cellAt(point: Point): Cell {
    const { x, y } = this.#swap(point);
    const inRow = (row: number) =>
      this.#swap({ x: Math.floor(x - this.#shiftAt(row + 0.5)), y: row });
    const row = Math.floor(y / ROW_SPACING - 0.5);
    const [a, b] = [inRow(row), inRow(row + 1)];
    return distance(point, centreOf(this, a)) <= distance(point, centreOf(this, b)) ? a : b;
  }

  boundsOf(cells: Rect): Rect {
    const { x, y } = this.#swap(cells);
    const size = this.#swap({ x: cells.width, y: cells.height });
    // A hexagon's tips reach a sixth of a row past it.
    const corner = this.#swap({ x, y: (y - 1 / 6) * ROW_SPACING });
    const extent = this.#swap({ x: size.x + 0.5, y: (size.y + 1 / 3) * ROW_SPACING });
    return { ...corner, width: extent.x, height: extent.y };
  }

  sidesOf(cell: Cell): Side[] {
    return sidesOf(this, cell, 1 / Math.sqrt(3));
  }

  #swap({ x, y }: Point): Point {
    return this.lines === "rows" ? { x, y } : { x: y, y: x };
  }

  /** It changes evenly from one row's centres to the next, so that a step is a straight line. */
  #shiftAt(y: number): number {
    const row = y - 0.5;
    const fromEven = Math.abs(row - 2 * Math.round(row / 2));
    return (this.parity === "odd" ? fromEven : 1 - fromEven) / 2;
  }
}

export const TILINGS: readonly Tiling[] = [
  SQUARES,
  new Hexagons("odd", "rows"),
  new Hexagons("even", "rows"),
  new Hexagons("odd", "columns"),
  new Hexagons("even", "columns"),
];
