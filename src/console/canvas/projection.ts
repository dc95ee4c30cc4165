import type { Cell } from "../base/decoder.js";
import { cornersOfRect, enclose, type Point, type Rect, square } from "../base/geometry.js";
import { composed, inverse, shifting, type Transform, transformed } from "../base/transform.js";
import type { Tiling } from "../map/tiling.js";

/** How the plane lies on one canvas, for one frame. */
export class Projection {
  readonly #back: Transform;

  constructor(
    readonly tiling: Tiling,
    /** From the plane to pixels. */
    readonly transform: Transform,
    /** Pixels to a cell. */
    readonly scale: number,
    readonly canvas: Rect,
  ) {
    this.#back = inverse(transform);
  }

  /** For a canvas that holds just these pixels. */
  cropped({ x, y, width, height }: Rect): Projection {
    const transform = composed(this.transform, shifting(-x, -y));
    return new Projection(this.tiling, transform, this.scale, { x: 0, y: 0, width, height });
  }

  /** From a place on the map. */
  toScreen(place: Point): Point {
    return this.fromPlane(this.tiling.toPlane(place));
  }

  fromPlane(point: Point): Point {
    return transformed(this.transform, point);
  }

  toPlane(pixel: Point): Point {
    return transformed(this.#back, pixel);
  }

  cellAt(pixel: Point): Cell {
    return this.tiling.cellAt(this.toPlane(pixel));
  }

  visibleCells(): Rect {
    const corners = cornersOfRect(this.canvas).map((pixel) => square(this.cellAt(pixel)));
    const { x, y, width, height } = corners.reduce(enclose);
    // Hexagons and thick lines reach into the rows and columns beside their own.
    return { x: x - 1, y: y - 1, width: width + 2, height: height + 2 };
  }
}
