import { contextOf } from "../base/dom.js";
import type { Rect } from "../base/geometry.js";
import type { GridMap } from "../map/grid-map.js";
import { MapPicture } from "./picture.js";
import { INK } from "./palette.js";
import { Pen } from "./pen.js";
import { SQUARES } from "../map/tiling.js";
import { Viewport } from "./viewport.js";

/** The canvas: a map, and whatever `drawScene` puts over it. It draws only when asked to. */
export class Stage {
  readonly viewport = new Viewport();
  readonly pen: Pen;
  readonly #context: CanvasRenderingContext2D;
  #picture?: MapPicture;
  #openGround?: Rect;
  #frameWanted = false;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly drawScene: (pen: Pen) => void,
  ) {
    this.#context = contextOf(canvas);
    this.pen = new Pen(this.#context, this.viewport);
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  show(map: GridMap): void {
    if (this.#picture?.bounds !== map) this.#picture = new MapPicture(map);
    this.viewport.map = map;
    this.redraw();
  }

  /** In place of a map. It needs no picture, so it may be of any size. */
  showOpenGround(bounds: Rect): void {
    this.#picture = undefined;
    this.#openGround = bounds;
    this.viewport.map = { ...bounds, yUp: false, tiling: SQUARES };
    this.redraw();
  }

  cellsChanged(rect: Rect): void {
    this.#picture?.repaint(rect);
    this.redraw();
  }

  redraw(): void {
    if (this.#frameWanted) return;
    this.#frameWanted = true;
    requestAnimationFrame(() => {
      this.#frameWanted = false;
      this.#draw();
    });
  }

  #draw(): void {
    const { canvas, pen } = this;
    const { width, height } = (this.viewport.size = canvas.getBoundingClientRect());
    const pixels = {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height)
      Object.assign(canvas, pixels);
    this.#context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#context.clearRect(0, 0, width, height);
    if (this.#picture) pen.picture(this.#picture);
    else if (this.#openGround) pen.fill(this.#openGround, INK.floor);
    else return;
    pen.grid();
    this.drawScene(pen);
  }
}
