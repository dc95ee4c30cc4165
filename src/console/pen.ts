import { middle, overlap, type Point, type Rect } from "./geometry.js";
import type { Picture } from "./map-picture.js";
import { INK } from "./palette.js";
import type { Viewport } from "./viewport.js";

const LEAST_GRID_SCALE = 8;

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
    const { context, scale } = this;
    const { x, y, width, height } = part;
    const corner = this.viewport.toScreen(part);
    context.save();
    context.imageSmoothingEnabled = scale * devicePixelRatio < 1;
    context.transform(scale, 0, 0, scale * this.viewport.down, corner.x, corner.y);
    context.drawImage(canvas, x - bounds.x, y - bounds.y, width, height, 0, 0, width, height);
    context.restore();
  }

  grid(): void {
    const part = overlap(this.viewport.map, this.viewport.visibleCells());
    if (!part || this.scale < LEAST_GRID_SCALE) return;
    const [left, top, width, height] = this.#onScreen(part);
    this.context.fillStyle = INK.gridLine;
    for (let i = 1; i < part.width; i++)
      this.context.fillRect(Math.round(left + i * this.scale), top, 1, height);
    for (let i = 1; i < part.height; i++)
      this.context.fillRect(left, Math.round(top + i * this.scale), width, 1);
  }

  fill(rect: Rect, colour: string): void {
    this.context.fillStyle = colour;
    this.context.fillRect(...this.#onScreen(rect));
  }

  outline(rect: Rect, colour: string): void {
    this.context.beginPath();
    this.context.rect(...this.#onScreen(rect));
    this.#stroke(colour, 2);
  }

  line(places: readonly Point[], colour: string, width: number, dashes: number[] = []): void {
    this.context.beginPath();
    for (const place of places) {
      const { x, y } = this.viewport.toScreen(place);
      this.context.lineTo(x, y);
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
    const [left, top, width] = this.#onScreen(rect);
    this.#setFont(`${INK.dark}d8`, 11);
    const length = context.measureText(text).width + 10;
    context.beginPath();
    context.roundRect(left + (width - length) / 2, top - 20, length, 17, 4);
    context.fill();
    context.fillStyle = INK.light;
    context.fillText(text, left + width / 2, top - 11);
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
    const { x, y } = this.viewport.toScreen(middle(rect));
    const width = rect.width * this.scale;
    const height = rect.height * this.scale;
    return [x - width / 2, y - height / 2, width, height];
  }
}
