import { clamp, cornersOfRect, extentOf, middle, type Point, type Rect } from "../base/geometry.js";
import { composed, scaling, shifting, type Transform, transformed } from "../base/transform.js";
import { SQUARES, type Tiling } from "../map/tiling.js";
import { Projection } from "./projection.js";

const MAX_SCALE = 128;
const FIT_MARGIN = 0.92;
const MOST_STRETCH = 4;

/** The point on the plane that is at the centre of the canvas, and the pixels to a cell. */
export interface View extends Point {
  readonly scale: number;
}

/** All of a map that decides where its cells are drawn. */
export interface Layout extends Rect {
  readonly tiling: Tiling;
  readonly yUp: boolean;
  readonly isometric: boolean;
  readonly tileWidth: number;
  readonly tileHeight: number;
}

export function plainLayout(bounds: Rect): Layout {
  return { ...bounds, tiling: SQUARES, yUp: false, isometric: false, tileWidth: 1, tileHeight: 1 };
}

/** From the plane to the shape that the editor shows, at a scale of 1. */
function shapeOf({ tiling, yUp, isometric, tileWidth, tileHeight }: Layout): Transform {
  const flip = scaling(1, yUp ? -1 : 1);
  const aspect = clamp(tileHeight / tileWidth, 1 / MOST_STRETCH, MOST_STRETCH);
  if (isometric) {
    // A diamond with the area of a square.
    const half = Math.sqrt(0.5 / aspect);
    return composed(flip, [half, half * aspect, -half, half * aspect, 0, 0]);
  }
  // Hexagons that were given no size are regular.
  const stretch = aspect === 1 ? 1 : (aspect * tiling.spacing.x) / tiling.spacing.y;
  return composed(flip, scaling(1, stretch));
}

/** The part of a map that is in view. */
export class Viewport {
  size = { width: 1, height: 1 };
  map = plainLayout({ x: 0, y: 0, width: 1, height: 1 });
  /** With none, the whole map is in view. */
  chosen: View | null = null;

  get view(): View {
    const { size, chosen } = this;
    const map = this.map.tiling.boundsOf(this.map);
    const shape = shapeOf(this.map);
    const { width, height } = extentOf(cornersOfRect(map).map((at) => transformed(shape, at)));
    const whole = FIT_MARGIN * Math.min(size.width / width, size.height / height);
    const scale = clamp(whole, Number.EPSILON, MAX_SCALE);
    if (!chosen) return { ...middle(map), scale };
    return {
      x: clamp(chosen.x, map.x, map.x + map.width),
      y: clamp(chosen.y, map.y, map.y + map.height),
      scale: clamp(chosen.scale, scale / 4, MAX_SCALE),
    };
  }

  get projection(): Projection {
    const { x, y, scale } = this.view;
    const { width, height } = this.size;
    const transform = composed(
      shifting(-x, -y),
      shapeOf(this.map),
      scaling(scale, scale),
      shifting(width / 2, height / 2),
    );
    return new Projection(this.map.tiling, transform, scale, { x: 0, y: 0, width, height });
  }

  /** What a step down the screen adds to y. */
  get down(): 1 | -1 {
    return this.map.yUp ? -1 : 1;
  }

  /** Zooms by `factor`, and brings what was under the pixel `from` to the pixel `to`. */
  move(from: Point, to: Point, factor = 1): void {
    const held = this.projection.toPlane(from);
    this.chosen = { ...this.view, scale: this.view.scale * factor };
    const under = this.projection.toPlane(to);
    const { x, y, scale } = this.view;
    this.chosen = { x: x + held.x - under.x, y: y + held.y - under.y, scale };
  }

  zoom(factor: number): void {
    const centre = middle(this.projection.canvas);
    this.move(centre, centre, factor);
  }

  reveal(place: Point): void {
    const pixel = this.projection.toScreen(place);
    const inset = this.view.scale / 2;
    const x = clamp(pixel.x, inset, this.size.width - inset);
    const y = clamp(pixel.y, inset, this.size.height - inset);
    if (x !== pixel.x || y !== pixel.y) this.move(pixel, { x, y });
  }
}
