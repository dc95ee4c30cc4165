import type { Cell } from "../base/decoder.js";
import { contextOf } from "../base/dom.js";
import { cellsIn, contains, middle, overlap, type Point, type Rect, square } from "../base/geometry.js";
import type { Picture } from "./picture.js";
import { INK } from "./palette.js";
import type { Viewport } from "./viewport.js";

const LEAST_GRID_SCALE = 8;
/** Each hexagon takes a stroke of its own, where squares share theirs. */
const LEAST_HEXAGON_GRID_SCALE = 20;

/** Draws things that are placed in cells, but keep a legible size at any zoom. */
export class Pen {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    readonly viewport: Viewport,
  ) {}

  get scale(): number {
    return this.viewport.view.scale;
  }

  picture({ canvas, bounds }: Picture): void {
    const part = overlap(bounds, this.viewport.visibleCells());
    if (!part) return;
    const { context } = this;
    const source = [part.x - bounds.x, part.y - bounds.y, part.width, part.height] as const;
    if (this.#showsHexagons) {
      this.#fillByPixel(part, contextOf(canvas).getImageData(...source));
      return;
    }
    const [left, top, width, height] = this.#onScreen(part);
    context.save();
    context.imageSmoothingEnabled = this.scale * devicePixelRatio < 1;
    context.transform(1, 0, 0, this.viewport.down, left, top + height / 2);
    context.drawImage(canvas, ...source, 0, -height / 2, width, height);
    context.restore();
  }

  grid(): void {
    const part = overlap(this.viewport.map, this.viewport.visibleCells());
    if (!part || this.scale < LEAST_GRID_SCALE) return;
    if (this.#showsHexagons) {
      if (this.scale < LEAST_HEXAGON_GRID_SCALE) return;
      Object.assign(this.context, { strokeStyle: INK.gridLine, lineWidth: 1 });
      this.context.setLineDash([]);
      this.#traceHexagons(cellsIn(part), (hexagon) => this.context.stroke(hexagon));
      return;
    }
    const [left, top, width, height] = this.#onScreen(part);
    this.context.fillStyle = INK.gridLine;
    for (let i = 1; i < part.width; i++)
      this.context.fillRect(Math.round(left + i * this.scale), top, 1, height);
    for (let i = 1; i < part.height; i++)
      this.context.fillRect(left, Math.round(top + i * this.scale), width, 1);
  }

  fill(rect: Rect, colour: string): void {
    this.context.fillStyle = colour;
    if (this.#showsHexagons)
      this.#traceHexagons(this.#visible(rect), (hexagon) => this.context.fill(hexagon));
    else this.context.fillRect(...this.#onScreen(rect));
  }

  outline(rect: Rect, colour: string): void {
    if (this.#showsHexagons) {
      const { tiling } = this.viewport.map;
      const sides = [...this.#visible(rect)].flatMap((cell) => tiling.sidesOf(cell));
      const rim = sides.filter(({ neighbour }) => !contains(rect, neighbour));
      const lines = rim.map(({ ends }) => ends);
      this.strokes(lines, colour, 2);
      return;
    }
    this.context.beginPath();
    this.context.rect(...this.#onScreen(rect));
    this.#stroke(colour, 2);
  }

  /** Through places on the map. */
  line(places: readonly Point[], colour: string, width: number): void {
    const { tiling } = this.viewport.map;
    this.strokes([places.map((place) => tiling.toPlane(place))], colour, width);
  }

  /** Each through points on the plane. */
  strokes(
    lines: readonly (readonly Point[])[],
    colour: string,
    width: number,
    dashes: number[] = [],
  ): void {
    this.context.beginPath();
    for (const points of lines) {
      points.forEach((point, i) => {
        const { x, y } = this.viewport.fromPlane(point);
        if (i) this.context.lineTo(x, y);
        else this.context.moveTo(x, y);
      });
    }
    this.#stroke(colour, width, dashes);
  }

  badgeRadius(rect: Rect): number {
    return Math.max(10, 0.42 * rect.width * this.scale);
  }

  /** A disc with a letter on it. */
  badge(rect: Rect, colour: string, letter = ""): void {
    const { x, y } = this.viewport.toScreen(middle(rect));
    const radius = this.badgeRadius(rect);
    this.#disc(x, y, radius, colour);
    this.#stroke(letter ? INK.light : INK.dark, 2);
    this.text(rect, letter, INK.light, radius * 1.1);
  }

  /** A plain disc, cheap enough to draw thousands of. */
  dot(place: Point, radius: number, colour: string): void {
    const { x, y } = this.viewport.toScreen(place);
    this.#disc(x, y, radius * 1.25, INK.light);
    this.#disc(x, y, radius, colour);
  }

  text(rect: Rect, text: string, colour: string, pixels: number): void {
    const { x, y } = this.viewport.toScreen(middle(rect));
    this.#setFont(colour, pixels);
    this.context.fillText(text, x, y + pixels / 16);
  }

  /** A name tag above `rect`. */
  tag(rect: Rect, text: string): void {
    const { context } = this;
    const [, top] = this.#onScreen(rect);
    const { x } = this.viewport.toScreen(middle(rect));
    this.#setFont(`${INK.dark}d8`, 11);
    const length = context.measureText(text).width + 10;
    context.beginPath();
    context.roundRect(x - length / 2, top - 20, length, 17, 4);
    context.fill();
    context.fillStyle = INK.light;
    context.fillText(text, x, top - 11);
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

  #stroke(strokeStyle: string, lineWidth: number, dashes: number[] = []): void {
    Object.assign(this.context, { strokeStyle, lineWidth, lineJoin: "round", lineCap: "round" });
    this.context.setLineDash(dashes);
    this.context.stroke();
  }

  #onScreen(rect: Rect): [left: number, top: number, width: number, height: number] {
    const bounds = this.viewport.map.tiling.boundsOf(rect);
    const { x, y } = this.viewport.fromPlane(middle(bounds));
    const width = bounds.width * this.scale;
    const height = bounds.height * this.scale;
    return [x - width / 2, y - height / 2, width, height];
  }

  /** Smaller hexagons are too many to draw one by one, and pass for a stretched picture. */
  get #showsHexagons(): boolean {
    return this.viewport.map.tiling.hexagons && this.scale >= LEAST_GRID_SCALE;
  }

  #visible(rect: Rect): Iterable<Cell> {
    return cellsIn(overlap(rect, this.viewport.visibleCells()));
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
    const { context, viewport } = this;
    const origin = { x: 0, y: 0 };
    let at = viewport.toScreen(middle(square(origin)));
    const hexagon = new Path2D();
    for (const { ends } of viewport.map.tiling.sidesOf(origin)) {
      const { x, y } = viewport.fromPlane(ends[0]);
      hexagon.lineTo(x - at.x, y - at.y);
    }
    hexagon.closePath();

    context.save();
    at = origin;
    let index = 0;
    for (const cell of cells) {
      const to = viewport.toScreen(middle(square(cell)));
      context.translate(to.x - at.x, to.y - at.y);
      at = to;
      paint(hexagon, index++);
    }
    context.restore();
  }
}
