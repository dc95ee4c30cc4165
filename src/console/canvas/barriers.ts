// Drawing a map's barriers. A wall is a dark line, and a one-way side a coloured one with an
// arrowhead that points the way that is open.

import type { Cell } from "../base/decoder.js";
import { between, cellsIn, clamp, contains, overlap, type Point } from "../base/geometry.js";
import { barredFrom, type GridMap } from "../map/grid-map.js";
import { centreOf, STEPS } from "../map/tiling.js";
import { INK } from "./palette.js";
import type { Pen } from "./pen.js";

/** Below this there are too many cells to go over in each frame. */
const LEAST_BARRIER_SCALE = 4;

export function drawBarriers(pen: Pen, map: GridMap): void {
  if (!map.barriers || pen.scale < LEAST_BARRIER_SCALE) return;
  const { tiling } = map;
  const bars = (cell: Cell, direction: number) => barredFrom(map, cell) & (1 << direction);
  const barsWayRound = ({ x, y }: Cell, diagonal: number) =>
    [diagonal - 1, (diagonal + 1) % 8].some((first, i, both) => {
      const via = { x: x + (STEPS[first]?.x ?? 0), y: y + (STEPS[first]?.y ?? 0) };
      return bars({ x, y }, first) || bars(via, both[1 - i] ?? 0);
    });
  const walls: (readonly Point[])[] = [];
  const oneWays: (readonly Point[])[] = [];

  for (const cell of cellsIn(overlap(map, pen.visible))) {
    if (!barredFrom(map, cell)) continue;
    const centre = centreOf(tiling, cell);
    const sides = tiling.sidesOf(cell);
    for (const [direction, step] of STEPS.entries()) {
      const to = { x: cell.x + step.x, y: cell.y + step.y };
      if (!bars(cell, direction) || !contains(map, to)) continue;
      const lines = bars(to, direction ^ 4) ? walls : oneWays;
      const ends = sides.find((side) => side.direction === direction)?.ends;
      if (ends) lines.push(ends);
      if (ends && lines === oneWays) {
        const [a, b] = ends;
        const tip = between(between(a, b, 0.5), centre, 0.45);
        lines.push([between(a, b, 0.3), tip, between(a, b, 0.7)]);
      }
      // A square's diagonal step has no side, so it gets a tick across the corner. Beside a
      // fence that would only be clutter.
      if (!ends && !tiling.hexagons && !barsWayRound(cell, direction)) {
        const { x, y } = between(centre, centreOf(tiling, to), 0.36);
        lines.push([-0.1, 0.1].map((along) => ({ x: x + step.y * along, y: y - step.x * along })));
      }
    }
  }
  const width = clamp(pen.scale / 8, 1.5, 6);
  pen.strokes(oneWays, INK.oneWay, width * 0.7);
  pen.strokes(walls, INK.dark, width);
}
