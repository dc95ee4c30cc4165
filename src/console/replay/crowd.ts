import { clamp, contains, distance, square } from "../base/geometry.js";
import type { Spot, Tool } from "../canvas/gestures.js";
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
  pointed?: Spot;

  constructor(
    private readonly stage: Stage,
    private readonly select: (name: string) => void,
    readonly viewMoved: () => void,
  ) {}

  tap({ pixel }: Spot): void {
    const { projection } = this.stage.viewport;
    const reach = Math.max(Math.SQRT1_2 * projection.scale, LEAST_REACH_PIXELS);
    const away = (unit: Unit) => distance(projection.toScreen(unit.centre), pixel);
    const near = this.units.filter((unit) => away(unit) <= reach);
    this.select(near.sort((a, b) => away(a) - away(b))[0]?.name ?? "");
  }

  point(spot: Spot | undefined): void {
    this.pointed = spot && contains(this.stage.viewport.map, spot.cell) ? spot : undefined;
    this.stage.redraw();
  }

  draw(pen: Pen): void {
    const radius = clamp(pen.scale * 0.2, 2.5, 14);
    for (const { centre, name } of this.units) pen.dot(centre, radius, colourOfUnit(name));
    if (this.pointed) pen.outline(square(this.pointed.cell), INK.dark);
    if (!this.selected) return;
    const { name, walk, centre } = this.selected;
    const body = square({ x: centre.x - 0.5, y: centre.y - 0.5 });
    drawPath(pen, walk.path, 1, INK.dark);
    pen.badge(square(walk.path.goal), INK.goal, "G");
    pen.badge(body, INK.walker);
    pen.tag(body, name);
  }
}
