// Mouse, touch and keyboard on the canvas. Panning and zooming happen here; the rest goes to a tool.

import type { Cell } from "../base/decoder.js";
import { onClick } from "../base/dom.js";
import { between, clamp, distance, middle, type Point, square } from "../base/geometry.js";
import { centreOf } from "../map/tiling.js";
import type { Viewport } from "./viewport.js";

const TAP_SLOP_PIXELS = 5;
const ZOOM_STEP = 1.5;
const PIXELS_PER_WHEEL_LINE = 30;

/** Where the pointer or the keyboard's cursor is. */
export interface Spot {
  readonly cell: Cell;
  /** On the plane. */
  readonly point: Point;
  readonly pixel: Point;
}

export interface Drag {
  move(spot: Spot): void;
  end?(): void;
  /** The press turned out to be the start of a pinch. */
  cancel(): void;
}

export interface Tool {
  readonly pointed?: Spot;
  /** With no drag, the pointer pans or taps. */
  grab?(spot: Spot): Drag | undefined;
  tap(spot: Spot): void;
  point(spot: Spot | undefined): void;
  key?(key: string, cell: Cell): void;
  viewMoved(): void;
}

function spotAt({ projection }: Viewport, pixel: Point): Spot {
  return { cell: projection.cellAt(pixel), point: projection.toPlane(pixel), pixel };
}

export function bindGestures(canvas: HTMLCanvasElement, viewport: Viewport, tool: Tool): void {
  const zoom = (factor: number) => () => {
    viewport.zoom(factor);
    tool.viewMoved();
  };
  const fit = () => {
    viewport.chosen = null;
    tool.viewMoved();
  };
  onClick("zoom-in", zoom(ZOOM_STEP));
  onClick("zoom-out", zoom(1 / ZOOM_STEP));
  onClick("fit", fit);

  bindPointers(canvas, viewport, tool);

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { map } = viewport;
    const spot = tool.pointed ?? spotAt(viewport, middle(viewport.projection.canvas));
    const { cell } = spot;
    const step = (right: number, down: number) => () => {
      const stride = event.shiftKey ? 10 : 1;
      const x = clamp(cell.x + right * stride, map.x, map.x + map.width - 1);
      const y = clamp(cell.y + down * stride * viewport.down, map.y, map.y + map.height - 1);
      viewport.reveal(middle(square({ x, y })));
      tool.viewMoved();
      // It leans to the side that it is heading for, which is where a barrier would go.
      const ahead = centreOf(map.tiling, { x: x + right, y: y + down * viewport.down });
      const point = between(centreOf(map.tiling, { x, y }), ahead, 0.1);
      tool.point(spotAt(viewport, viewport.projection.fromPlane(point)));
    };
    const actions: Partial<Record<string, () => void>> = {
      ArrowLeft: step(-1, 0),
      ArrowRight: step(1, 0),
      ArrowUp: step(0, -1),
      ArrowDown: step(0, 1),
      Enter: () => tool.tap(spot),
      " ": () => tool.tap(spot),
      "+": zoom(ZOOM_STEP),
      "=": zoom(ZOOM_STEP),
      "-": zoom(1 / ZOOM_STEP),
      "0": fit,
    };
    const action = actions[event.key];
    if (action) {
      event.preventDefault();
      action();
    } else {
      tool.key?.(event.key.toLowerCase(), cell);
    }
  });
}

function bindPointers(canvas: HTMLCanvasElement, viewport: Viewport, tool: Tool): void {
  const pointers = new Map<number, Point>();
  let drag: Drag | undefined;
  let mayTap = false;

  const pixelOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    const pixel = pixelOf(event);
    pointers.set(event.pointerId, pixel);
    drag?.cancel();
    mayTap = pointers.size === 1 && event.button === 0;
    drag = mayTap ? tool.grab?.(spotAt(viewport, pixel)) : undefined;
    tool.point(spotAt(viewport, pixel));
  });

  canvas.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(event);
    const before = pointers.get(event.pointerId);
    if (drag) {
      drag.move(spotAt(viewport, pixel));
    } else if (before && !(mayTap && distance(before, pixel) < TAP_SLOP_PIXELS)) {
      mayTap = false;
      const [, pivot] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
      if (pivot) pinch(viewport, pivot, before, pixel);
      else viewport.move(before, pixel);
      pointers.set(event.pointerId, pixel);
      tool.viewMoved();
    }
    tool.point(spotAt(viewport, pixel));
  });

  const release = (event: PointerEvent): void => {
    if (!pointers.delete(event.pointerId)) return;
    if (event.type === "pointercancel") drag?.cancel();
    else if (drag) drag.end?.();
    else if (mayTap) tool.tap(spotAt(viewport, pixelOf(event)));
    drag = undefined;
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("mouseleave", () => tool.point(undefined));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const pixels =
      event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
    // A touchpad's pinch comes as a small turn of the wheel with Ctrl.
    const factor = Math.exp(-pixels / (event.ctrlKey ? 100 : 500));
    viewport.move(pixelOf(event), pixelOf(event), clamp(factor, 1 / 2, 2));
    tool.viewMoved();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** One finger moves while the other rests on `pivot`. */
function pinch(viewport: Viewport, pivot: Point, from: Point, to: Point): void {
  const halfway = ({ x, y }: Point) => ({ x: (x + pivot.x) / 2, y: (y + pivot.y) / 2 });
  const spread = (finger: Point) => Math.max(1, distance(finger, pivot));
  viewport.move(halfway(from), halfway(to), spread(to) / spread(from));
}
