import type { Cell } from "../base/decoder.js";
import { enclose, type Rect, square } from "../base/geometry.js";
import { BLOCKED, type GridMap, valuesIn } from "../map/grid-map.js";
import type { Tile } from "../server/messages.js";
import { type Head, type MapFile, mapOf } from "./map-file.js";

/** Something that was drawn. Swapping it undoes it, or redoes it, and gives the cells to redraw. */
type Change = () => Rect | undefined;

interface Stroke {
  readonly table: Uint8Array;
  /** By index in the table, the byte that it does not hold now. */
  readonly others: Map<number, number>;
  bounds?: Rect;
}

/** A map that is being edited. It lives only in this page. What is drawn can be undone; what is
 * typed is left to its field. */
export class Draft {
  readonly #done: Change[] = [];
  readonly #undone: Change[] = [];
  readonly #firstTiles: number[];
  #map: GridMap;
  #stroke?: Stroke;
  #lastSaved?: Change;
  #hasUnsavedText = false;
  #wasEdited = false;

  constructor(
    public name: string,
    readonly file: MapFile,
    /** The served map that it began as. */
    readonly source?: GridMap,
  ) {
    this.#firstTiles = valuesIn(file.cells);
    this.#map = mapOf(name, file, this.#firstTiles);
  }

  /** It is another object after any change but a stroke. */
  get map(): GridMap {
    return this.#map;
  }

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  get isUnsaved(): boolean {
    return this.#hasUnsavedText || this.#done.at(-1) !== this.#lastSaved;
  }

  /** Nobody has begun or changed it. */
  get isUntouched(): boolean {
    return !this.#wasEdited;
  }

  touch(): this {
    this.#wasEdited = true;
    return this;
  }

  markSaved(): void {
    this.#lastSaved = this.#done.at(-1);
    this.#hasUnsavedText = false;
  }

  /** For a name, a cost, or another value of the head. */
  type(edit: (head: Head) => void): void {
    edit(this.file.head);
    this.#hasUnsavedText = this.#wasEdited = true;
    this.#remake();
  }

  /** Changes what a tile value means, or defines it. */
  define(value: number, changes: { name?: string; cost?: number }): void {
    const { cost = this.map.terrains.get(value)?.cost ?? 1 } = changes;
    this.type(({ terrain }) => {
      const index = terrain.findIndex((tile) => (tile.value ?? 0) === value);
      const name = changes.name ?? terrain[index]?.name;
      const meaning: Partial<Tile> = cost === BLOCKED ? { blocked: true } : { cost };
      terrain[index < 0 ? terrain.length : index] = { value, ...meaning, ...(name && { name }) };
    });
  }

  /** Adds an area or a warp to its list, or takes it out if it is there. */
  toggle<Item>(list: Item[], item: Item): void {
    const place = list.includes(item) ? list.indexOf(item) : list.length;
    const change: Change = () => {
      if (list[place] === item) list.splice(place, 1);
      else list.splice(place, 0, item);
      this.#remake();
      return undefined;
    };
    this.endStroke();
    change();
    this.#record(change);
  }

  /** Adds to the stroke in progress, which is on one of the file's tables. */
  write(table: Uint8Array, cell: Cell, value: number): void {
    const stroke = (this.#stroke ??= { table, others: new Map<number, number>() });
    const index = cell.y * this.file.width + cell.x;
    if (table[index] === value) return;
    if (!stroke.others.has(index)) stroke.others.set(index, table[index] ?? 0);
    table[index] = value;
    stroke.bounds = enclose(stroke.bounds, square(cell));
  }

  endStroke(): void {
    const stroke = this.#stroke;
    this.#stroke = undefined;
    if (stroke?.bounds) this.#record(() => swap(stroke));
  }

  cancelStroke(): Rect | undefined {
    const stroke = this.#stroke;
    this.#stroke = undefined;
    return stroke && swap(stroke);
  }

  undo(): Rect | undefined {
    return this.#transfer(this.#done, this.#undone);
  }

  redo(): Rect | undefined {
    return this.#transfer(this.#undone, this.#done);
  }

  #remake(): void {
    this.#map = mapOf(this.name, this.file, this.#firstTiles);
  }

  #record(change: Change): void {
    this.#done.push(change);
    this.#undone.length = 0;
    this.#wasEdited = true;
  }

  #transfer(from: Change[], to: Change[]): Rect | undefined {
    this.endStroke();
    const change = from.pop();
    if (change) to.push(change);
    return change?.();
  }
}

function swap({ table, others, bounds }: Stroke): Rect | undefined {
  for (const [index, value] of others) {
    others.set(index, table[index] ?? 0);
    table[index] = value;
  }
  return bounds;
}
