import type { Cell } from "../base/decoder.js";
import { cellsIn, enclose, overlap, type Rect, square } from "../base/geometry.js";
import { FLOOR, type GridMap, MAX_CELLS, MAX_SIDE, terrainsOf } from "../map/grid-map.js";
import type { Patch } from "../server/messages.js";
import { SQUARES } from "../map/tiling.js";

const STARTER_TERRAINS = terrainsOf([
  { value: 2, name: "Road", cost: 0.5 },
  { value: 3, name: "Mud", cost: 3 },
  { value: 4, name: "Water", blocked: true },
]);

interface Stroke {
  /** By cell index, the tile that it does not hold now. A swap undoes the stroke, or redoes it. */
  readonly others: Map<number, number>;
  bounds?: Rect;
}

/** A map that is being painted. It lives only in this page. */
export class Draft {
  readonly #done: Stroke[] = [];
  readonly #undone: Stroke[] = [];
  #stroke?: Stroke;
  #lastSaved?: Stroke;

  private constructor(
    readonly map: GridMap,
    /** The served map that it began as. */
    private readonly source?: GridMap,
  ) {}

  static copy(source: GridMap): Draft {
    return new Draft(
      { ...source, name: `${source.name} copy`, cells: source.cells.slice() },
      source,
    );
  }

  static blank(pixelWidth: number, pixelHeight: number, cellSize: number): Draft {
    const width = cellsAlong("width", pixelWidth, cellSize);
    const height = cellsAlong("height", pixelHeight, cellSize);
    if (Math.max(width, height) > MAX_SIDE || width * height > MAX_CELLS) {
      throw new Error(
        `${width} × ${height} cells is too many. A map has at most 2^26, and ${MAX_SIDE} a side.`,
      );
    }
    return new Draft({
      name: "new map",
      x: 0,
      y: 0,
      width,
      height,
      cells: new Uint8Array(width * height),
      terrains: STARTER_TERRAINS,
      areas: [],
      links: [],
      tiling: SQUARES,
      yUp: false,
      diagonalCost: Math.SQRT2,
      tileWidth: cellSize,
      tileHeight: cellSize,
    });
  }

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  get unsaved(): boolean {
    return this.#done.at(-1) !== this.#lastSaved;
  }

  markSaved(): void {
    this.#lastSaved = this.#done.at(-1);
  }

  /** Adds a line to the stroke in progress. Each edit returns the cells to redraw. */
  paint(from: Cell, to: Cell, size: number, tile: number): Rect | undefined {
    const { cells, width } = this.map;
    const stroke = (this.#stroke ??= { others: new Map<number, number>() });
    for (const cell of lineBetween(from, to)) {
      for (const { x, y } of cellsIn(overlap(brushAt(cell, size), this.map))) {
        const index = y * width + x;
        if (cells[index] === tile) continue;
        if (!stroke.others.has(index)) stroke.others.set(index, cells[index] ?? FLOOR);
        cells[index] = tile;
        stroke.bounds = enclose(stroke.bounds, square({ x, y }));
      }
    }
    return overlap(enclose(brushAt(from, size), brushAt(to, size)), this.map);
  }

  endStroke(): void {
    if (this.#stroke?.bounds) {
      this.#done.push(this.#stroke);
      this.#undone.length = 0;
    }
    this.#stroke = undefined;
  }

  cancelStroke(): Rect | undefined {
    const stroke = this.#stroke;
    this.#stroke = undefined;
    return stroke && this.#swap(stroke);
  }

  undo(): Rect | undefined {
    return this.#transfer(this.#done, this.#undone);
  }

  redo(): Rect | undefined {
    return this.#transfer(this.#undone, this.#done);
  }

  /** What turns the source into this map: a patch for each run of changed cells in a row. */
  patches(): Patch[] | undefined {
    if (!this.source) return undefined;
    const { cells, width, height } = this.map;
    const original = this.source.cells;
    const patches: Patch[] = [];
    for (let y = 0; y < height; y++) {
      const row = y * width;
      for (let x = 0; x < width; x++) {
        const tile = cells[row + x] ?? FLOOR;
        if (tile === original[row + x]) continue;
        const first = x;
        while (x + 1 < width && cells[row + x + 1] === tile) x++;
        patches.push({ x: first, y, width: x - first + 1, height: 1, tile });
      }
    }
    return patches;
  }

  #transfer(from: Stroke[], to: Stroke[]): Rect | undefined {
    this.endStroke();
    const stroke = from.pop();
    if (stroke) to.push(stroke);
    return stroke && this.#swap(stroke);
  }

  #swap({ others, bounds }: Stroke): Rect | undefined {
    const { cells } = this.map;
    for (const [index, tile] of others) {
      others.set(index, cells[index] ?? FLOOR);
      cells[index] = tile;
    }
    return bounds;
  }
}

export function brushAt({ x, y }: Cell, size: number): Rect {
  const reach = Math.floor((size - 1) / 2);
  return square({ x: x - reach, y: y - reach }, size);
}

function* lineBetween(from: Cell, to: Cell): Generator<Cell> {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const steps = Math.max(Math.abs(dx), Math.abs(dy), 1);
  for (let i = 0; i <= steps; i++) {
    yield { x: from.x + Math.round((dx * i) / steps), y: from.y + Math.round((dy * i) / steps) };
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
