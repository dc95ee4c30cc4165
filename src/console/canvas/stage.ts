import { contextOf } from "../base/dom.js";
import type { Rect } from "../base/geometry.js";
import type { Art } from "../map/art.js";
import type { GridMap } from "../map/grid-map.js";
import { Ground } from "./ground.js";
import { INK } from "./palette.js";
import { Pen } from "./pen.js";
import { plainLayout, Viewport } from "./viewport.js";

/** The canvas: a map, and whatever `drawScene` puts over it. It draws only when asked to. */
export class Stage {
  readonly viewport = new Viewport();
  readonly #context: CanvasRenderingContext2D;
  #ground?: Ground;
  #openGround?: Rect;
  #frameWanted = false;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly drawScene: (pen: Pen) => void,
  ) {
    this.#context = contextOf(canvas);
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  show(map: GridMap, art?: Art): void {
    if (this.#ground?.map !== map || this.#ground.art !== art) this.#ground = new Ground(map, art);
    this.viewport.map = map;
    this.redraw();
  }

  /** In place of a map. It needs no picture, so it may be of any size. */
  showOpenGround(bounds: Rect): void {
    this.#ground = undefined;
    this.#openGround = bounds;
    this.viewport.map = plainLayout(bounds);
    this.redraw();
  }

  /** Their tiles or their barriers. */
  cellsChanged(rect: Rect): void {
    this.#ground?.cellsChanged(rect);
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
    const { canvas } = this;
    const context = this.#context;
    const { width, height } = (this.viewport.size = canvas.getBoundingClientRect());
    const pixels = {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height)
      Object.assign(canvas, pixels);
    context.resetTransform();
    context.clearRect(0, 0, pixels.width, pixels.height);
    const { projection } = this.viewport;
    const pen = new Pen(context, projection);
    this.#ground?.draw(context, projection);
    context.scale(devicePixelRatio, devicePixelRatio);
    if (!this.#ground) {
      if (!this.#openGround) return;
      pen.fill(this.#openGround, INK.floor);
      pen.grid(this.#openGround);
    }
    this.drawScene(pen);
  }
}
