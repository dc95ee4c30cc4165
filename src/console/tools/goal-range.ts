import type { Cell } from "../base/decoder.js";
import { middle, type Point, square } from "../base/geometry.js";
import { INK } from "../canvas/palette.js";
import type { Pen } from "../canvas/pen.js";
import { centreOf, type Tiling } from "../map/tiling.js";
import type { Settings } from "../session/settings.js";

/** Outlines the cells that count as arriving at a goal. */
export function drawGoalRange(pen: Pen, { range, minRange, metric }: Settings, goal: Cell): void {
  const { tiling } = pen.projection;
  for (const radius of [range, minRange - 1]) {
    if (range === 0 || radius < 0) continue;
    const outline = tiling.hexagons
      ? hexagonOutline(tiling, goal, radius)
      : rangeOutline(goal, metric, radius);
    pen.strokes([outline], INK.goal, 1.5, [5, 5]);
  }
}

/** A closed line around the centres of the cells within `radius` of the goal. */
function rangeOutline(goal: Cell, metric: Settings["metric"], radius: number): Point[] {
  const centre = middle(square(goal));
  const sides = 64;
  return Array.from({ length: sides + 1 }, (_, i) => {
    const x = Math.cos((2 * Math.PI * i) / sides);
    const y = Math.sin((2 * Math.PI * i) / sides);
    const stretch = {
      chebyshev: (radius + 0.5) / Math.max(Math.abs(x), Math.abs(y)),
      manhattan: (radius + 0.5) / (Math.abs(x) + Math.abs(y)),
      euclidean: radius,
    }[metric];
    return { x: centre.x + x * stretch, y: centre.y + y * stretch };
  });
}

/** The same on hexagons, where a range is counted in steps whatever its metric. */
function hexagonOutline(tiling: Tiling, goal: Cell, radius: number): Point[] {
  const centre = centreOf(tiling, goal);
  const corners = tiling.sidesOf(goal).map(({ neighbour }) => {
    const { x, y } = centreOf(tiling, neighbour);
    const reach = radius + 0.5;
    return { x: centre.x + (x - centre.x) * reach, y: centre.y + (y - centre.y) * reach };
  });
  return [...corners, ...corners.slice(0, 1)];
}
