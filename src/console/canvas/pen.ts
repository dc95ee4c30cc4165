import type { Cell } from "../base/decoder.js";
import { contextOf } from "../base/dom.js";
import {
  cellsIn,
  contains,
  cornersOfRect,
  extentOf,
  middle,
  overlap,
  type Point,
  type Rect,
} from "../base/geometry.js";
import { composed, scaling, type Transform } from "../base/transform.js";
import type { Art } from "../map/art.js";
import { centreOf } from "../map/tiling.js";
import { INK } from "./palette.js";
import type { Picture } from "./picture.js";
import type { Projection } from "./projection.js";

const LEAST_GRID_SCALE = 8;
/** Each hexagon takes a stroke of its own, where squares share theirs. */
const LEAST_HEXAGON_GRID_SCALE = 20;
const TAG = { fontPixels: 11, height: 17, padding: 5, gap: 3 };

/** Draws things that are placed in cells, but keep a legible size at any zoom. */
export class Pen {
  readonly scale: number;
  readonly visible: Rect;
  readonly #tags: Rect[] = [];

  constructor(
    private readonly context: CanvasRenderingContext2D,
    readonly projection: Projection,
  ) {
    this.scale = projection.scale;
    this.visible = projection.visibleCells();
  }

  picture({ canvas, bounds }: Picture): void {
    const part = overlap(bounds, this.visible);
    if (!part) return;
    const { x, y, width, height } = part;
    const source = [x - bounds.x, y - bounds.y, width, height] as const;
    if (this.#showsHexagons) {
      this.#fillByPixel(part, contextOf(canvas).getImageData(...source));
      return;
    }
    this.#within(this.#fromTiles, () => {
      this.context.imageSmoothingEnabled = this.scale * devicePixelRatio < 1;
      this.context.drawImage(canvas, ...source, x, y, width, height);
    });
  }

  art({ image, toTiles }: Art): void {
    const transform = composed(toTiles, this.#fromTiles);
    this.#within(transform, () => {
      this.context.imageSmoothingEnabled = Math.hypot(transform[0], transform[1]) < 1;
      this.context.drawImage(image, 0, 0);
    });
  }

  grid(cells: Rect): void {
    const part = overlap(cells, this.visible);
    if (!part || this.scale < LEAST_GRID_SCALE) return;
    if (this.#showsHexagons) {
      if (this.scale < LEAST_HEXAGON_GRID_SCALE) return;
      this.#setStroke(INK.gridLine, 1);
      this.#traceHexagons(cellsIn(part), (hexagon) => this.context.stroke(hexagon));
      return;
    }
    const { x, y, width, height } = part;
    const line = (x0: number, y0: number, x1: number, y1: number) => [
      { x: x0, y: y0 },
      { x: x1, y: y1 },
    ];
    const lines: Point[][] = [];
    for (let i = 1; i < width; i++) lines.push(line(x + i, y, x + i, y + height));
    for (let i = 1; i < height; i++) lines.push(line(x, y + i, x + width, y + i));
    this.strokes(lines, INK.gridLine, 1);
  }

  fill(rect: Rect, colour: string): void {
    const part = overlap(rect, this.visible);
    if (!part) return;
    const { context } = this;
    context.fillStyle = colour;
    if (this.#showsHexagons) this.#traceHexagons(cellsIn(part), (hexagon) => context.fill(hexagon));
    else
      this.#within(this.#fromTiles, () =>
        context.fillRect(part.x, part.y, part.width, part.height),
      );
  }

  outline(rect: Rect, colour: string): void {
    const { tiling } = this.projection;
    const part = overlap(rect, this.visible);
    if (!part) return;
    if (this.#showsHexagons) {
      const sides = [...cellsIn(part)].flatMap((cell) => tiling.sidesOf(cell));
      const rim = sides.filter(({ neighbour }) => !contains(rect, neighbour));
      const lines = rim.map(({ ends }) => ends);
      this.strokes(lines, colour, 2);
      return;
    }
    const corners = cornersOfRect(tiling.boundsOf(rect));
    this.strokes([[...corners, ...corners.slice(0, 1)]], colour, 2);
  }

  /** Through places on the map. */
  line(places: readonly Point[], colour: string, width: number, dashes?: number[]): void {
    const { tiling } = this.projection;
    this.strokes([places.map((place) => tiling.toPlane(place))], colour, width, dashes);
  }

  /** Each through points on the plane. */
  strokes(
    lines: readonly (readonly Point[])[],
    colour: string,
    width: number,
    dashes?: number[],
  ): void {
    this.context.beginPath();
    for (const points of lines) {
      points.forEach((point, i) => {
        const { x, y } = this.projection.fromPlane(point);
        if (i) this.context.lineTo(x, y);
        else this.context.moveTo(x, y);
      });
    }
    this.#setStroke(colour, width, dashes);
    this.context.stroke();
  }

  /** A disc with a letter on it. */
  badge(rect: Rect, colour: string, letter = ""): void {
    const { x, y } = this.projection.toScreen(middle(rect));
    const radius = badgeRadius(rect, this.scale);
    this.#disc(x, y, radius, colour);
    this.#setStroke(letter ? INK.light : INK.dark, 2);
    this.context.stroke();
    this.text(rect, letter, INK.light, radius * 1.1);
  }

  /** A plain disc, cheap enough to draw thousands of. */
  dot(place: Point, radius: number, colour: string): void {
    const { x, y } = this.projection.toScreen(place);
    this.#disc(x, y, radius * 1.25, INK.light);
    this.#disc(x, y, radius, colour);
  }

  text(rect: Rect, text: string, colour: string, pixels: number): void {
    const { x, y } = this.projection.toScreen(middle(rect));
    this.#setFont(colour, pixels);
    this.context.fillText(text, x, y + pixels / 16);
  }

  /** A name tag above `rect`, or else below it. It is left out where it would cover another. */
  tag(rect: Rect, text: string): void {
    const { context, projection } = this;
    const corners = cornersOfRect(projection.tiling.boundsOf(rect));
    const body = extentOf(corners.map((corner) => projection.fromPlane(corner)));
    this.#setFont(`${INK.dark}d8`, TAG.fontPixels);
    const width = context.measureText(text).width + 2 * TAG.padding;
    const x = projection.toScreen(middle(rect)).x - width / 2;
    const box = [body.y - TAG.gap - TAG.height, body.y + body.height + TAG.gap]
      .map((y) => ({ x, y, width, height: TAG.height }))
      .find((place) => !this.#tags.some((taken) => overlap(taken, place)));
    if (!box) return;
    this.#tags.push(box);
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, 4);
    context.fill();
    context.fillStyle = INK.light;
    context.fillText(text, middle(box).x, middle(box).y + 0.5);
  }

  #disc(x: number, y: number, radius: number, colour: string): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  #setFont(fillStyle: string, pixels: number): void {
    const font = `600 ${pixels}px system-ui, sans-serif`;
    Object.assign(this.context, { fillStyle, font, textAlign: "center", textBaseline: "middle" });
  }

  #setStroke(strokeStyle: string, lineWidth: number, dashes: number[] = []): void {
    Object.assign(this.context, { strokeStyle, lineWidth, lineJoin: "round", lineCap: "round" });
    this.context.setLineDash(dashes);
  }

  /** From columns and rows, unshifted, to pixels. */
  get #fromTiles(): Transform {
    const { tiling, transform } = this.projection;
    return composed(scaling(tiling.spacing.x, tiling.spacing.y), transform);
  }

  #within(transform: Transform, draw: () => void): void {
    this.context.save();
    this.context.transform(...transform);
    draw();
    this.context.restore();
  }

  /** Smaller hexagons are too many to draw one by one, and pass for a stretched picture. */
  get #showsHexagons(): boolean {
    return this.projection.tiling.hexagons && this.scale >= LEAST_GRID_SCALE;
  }

  /** The image has a pixel for each cell of `rect`. */
  #fillByPixel(rect: Rect, { data }: ImageData): void {
    const pixels = new DataView(data.buffer);
    let shown = 0;
    this.#traceHexagons(cellsIn(rect), (hexagon, i) => {
      const rgba = pixels.getUint32(4 * i);
      if (!rgba) return;
      if (rgba !== shown) this.context.fillStyle = `#${rgba.toString(16).padStart(8, "0")}`;
      shown = rgba;
      this.context.fill(hexagon);
    });
  }

  /** Has `paint` draw one shape, with the context moved to each cell in turn. */
  #traceHexagons(cells: Iterable<Cell>, paint: (hexagon: Path2D, index: number) => void): void {
    const { context, projection } = this;
    const pixelOf = (cell: Cell) => projection.fromPlane(centreOf(projection.tiling, cell));
    const origin = { x: 0, y: 0 };
    let at = pixelOf(origin);
    const hexagon = new Path2D();
    for (const { ends } of projection.tiling.sidesOf(origin)) {
      const { x, y } = projection.fromPlane(ends[0]);
      hexagon.lineTo(x - at.x, y - at.y);
    }
    hexagon.closePath();

    context.save();
    at = origin;
    let index = 0;
    for (const cell of cells) {
      const to = pixelOf(cell);
      context.translate(to.x - at.x, to.y - at.y);
      at = to;
      paint(hexagon, index++);
    }
    context.restore();
  }
}

export function badgeRadius(rect: Rect, scale: number): number {
  return Math.max(10, 0.42 * rect.width * scale);
}
