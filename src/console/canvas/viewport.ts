import type { Cell } from "../base/decoder.js";
import { clamp, middle, type Point, type Rect } from "../base/geometry.js";
import { SQUARES } from "../map/tiling.js";

const MAX_SCALE = 128;
const FIT_MARGIN = 0.92;

/** The point on the plane that is at the centre of the canvas, and the pixels to a cell. */
export interface View extends Point {
  readonly scale: number;
}

/** Converts between the map, whose y may point up, and the canvas. */
export class Viewport {
  size = { width: 1, height: 1 };
  map = { x: 0, y: 0, width: 1, height: 1, yUp: false, tiling: SQUARES };
  /** With none, the whole map is in view. */
  chosen: View | null = null;

  get view(): View {
    const { size, chosen } = this;
    const map = this.map.tiling.boundsOf(this.map);
    const whole = FIT_MARGIN * Math.min(size.width / map.width, size.height / map.height);
    const scale = clamp(whole, Number.EPSILON, MAX_SCALE);
    if (!chosen) return { ...middle(map), scale };
    return {
      x: clamp(chosen.x, map.x, map.x + map.width),
      y: clamp(chosen.y, map.y, map.y + map.height),
      scale: clamp(chosen.scale, scale / 4, MAX_SCALE),
    };
  }

  /** What a step down the screen adds to y. */
  get down(): 1 | -1 {
    return this.map.yUp ? -1 : 1;
  }

  toScreen(place: Point): Point {
    return this.fromPlane(this.map.tiling.toPlane(place));
  }

  fromPlane(point: Point): Point {
    const { x, y, scale } = this.view;
    return {
      x: this.size.width / 2 + (point.x - x) * scale,
      y: this.size.height / 2 + (point.y - y) * scale * this.down,
    };
  }

  toPlane(pixel: Point): Point {
    const { x, y, scale } = this.view;
    return {
      x: x + (pixel.x - this.size.width / 2) / scale,
      y: y + ((pixel.y - this.size.height / 2) / scale) * this.down,
    };
  }

  cellAt(pixel: Point): Cell {
    return this.map.tiling.cellAt(this.toPlane(pixel));
  }

  visibleCells(): Rect {
    const a = this.cellAt({ x: 0, y: 0 });
    const b = this.cellAt({ x: this.size.width, y: this.size.height });
    // Hexagons reach into the rows and columns beside their own.
    const [x, y] = [a.x - 1, Math.min(a.y, b.y) - 1];
    return { x, y, width: b.x - a.x + 3, height: Math.abs(b.y - a.y) + 3 };
  }

  /** Zooms by `factor`, and brings what was under the pixel `from` to the pixel `to`. */
  move(from: Point, to: Point, factor = 1): void {
    const held = this.toPlane(from);
    this.chosen = { ...this.view, scale: this.view.scale * factor };
    const under = this.toPlane(to);
    const { x, y, scale } = this.view;
    this.chosen = { x: x + held.x - under.x, y: y + held.y - under.y, scale };
  }

  zoom(factor: number): void {
    const centre = this.fromPlane(this.view);
    this.move(centre, centre, factor);
  }

  reveal(place: Point): void {
    const pixel = this.toScreen(place);
    const inset = this.view.scale / 2;
    const x = clamp(pixel.x, inset, this.size.width - inset);
    const y = clamp(pixel.y, inset, this.size.height - inset);
    if (x !== pixel.x || y !== pixel.y) this.move(pixel, { x, y });
  }
}
