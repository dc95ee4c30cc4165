import type { Cell } from "../base/decoder.js";
import { clamp, contains, distance, middle, type Point, square } from "../base/geometry.js";
import type { Tool } from "../canvas/gestures.js";
import { drawPath } from "../canvas/overlays.js";
import { colourOfUnit, INK } from "../canvas/palette.js";
import type { Pen } from "../canvas/pen.js";
import type { Stage } from "../canvas/stage.js";
import type { Unit } from "./timeline.js";

const LEAST_REACH_PIXELS = 16;

/** Draws the units of one map, and picks one out at a click. */
export class Crowd implements Tool {
  units: readonly Unit[] = [];
  selected?: Unit;
  pointed?: Cell;

  constructor(
    private readonly stage: Stage,
    private readonly select: (name: string) => void,
    readonly viewMoved: () => void,
  ) {}

  tap(cell: Cell, pixel?: Point): void {
    const { viewport } = this.stage;
    const tapped = pixel ?? viewport.toScreen(middle(square(cell)));
    const reach = Math.max(Math.SQRT1_2 * viewport.view.scale, LEAST_REACH_PIXELS);
    const away = (unit: Unit) => distance(viewport.toScreen(unit.centre), tapped);
    const near = this.units.filter((unit) => away(unit) <= reach);
    this.select(near.sort((a, b) => away(a) - away(b))[0]?.name ?? "");
  }

  point(cell: Cell | undefined): void {
    this.pointed = cell && contains(this.stage.viewport.map, cell) ? cell : undefined;
    this.stage.redraw();
  }

  draw(pen: Pen): void {
    const radius = clamp(pen.scale * 0.2, 2.5, 14);
    for (const { centre, name } of this.units) pen.dot(centre, radius, colourOfUnit(name));
    if (this.pointed) pen.outline(square(this.pointed), INK.dark);
    if (!this.selected) return;
    const { name, walk, centre } = this.selected;
    const body = square({ x: centre.x - 0.5, y: centre.y - 0.5 });
    drawPath(pen, walk.path, 1, INK.dark);
    pen.badge(square(walk.path.goal), INK.goal, "G");
    pen.badge(body, INK.walker);
    pen.tag(body, name);
  }
}
