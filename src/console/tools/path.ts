import { type Cell, cellText, type GridPath } from "../base/decoder.js";
import { middle, type Point, square } from "../base/geometry.js";
import { pathOf } from "../server/messages.js";
import type { Mode } from "./mode.js";
import { explain, FOUND } from "../server/outcomes.js";
import { drawPath } from "../canvas/overlays.js";
import { INK } from "../canvas/palette.js";
import { showAnswer } from "./answer-card.js";
import type { Pen } from "../canvas/pen.js";
import type { Session } from "../session/session.js";
import { findRequest, type Settings } from "../session/settings.js";
import { counted } from "../base/text.js";
import { centreOf, type Tiling } from "../map/tiling.js";
import type { Walker } from "./walker.js";

const METHODS: Partial<Record<string, string>> = {
  ALGORITHM_ASTAR: "A*",
  ALGORITHM_DIJKSTRA: "Dijkstra",
  ALGORITHM_JPS: "JPS",
  ALGORITHM_INDEX: "Index",
};

export class PathMode implements Mode {
  readonly markers = ["start", "goal"] as const;
  #found = false;

  constructor(
    private readonly session: Session,
    private readonly walker: Walker,
  ) {}

  async refresh(): Promise<void> {
    const { session, walker } = this;
    const { settings, map } = session;
    const answer = await session.ask("find", findRequest(settings, settings.start));
    if (!answer || session.settings.mode !== settings.mode) return;

    const [route] = answer.reply.routes;
    const path = pathOf(route);
    this.#found = route.outcome === FOUND;
    walker.offer(path);
    showAnswer(headlineOf(route.outcome, path), this.#found ? "good" : "bad", {
      path,
      yUp: map.yUp,
      cost: route.cost ?? 0,
      method: METHODS[route.algorithm ?? ""],
      milliseconds: answer.milliseconds,
    });
    await walker.redirect();
  }

  draw(pen: Pen): void {
    const { settings, map } = this.session;
    const { path } = this.walker;
    for (const radius of [settings.range, settings.minRange - 1]) {
      if (settings.range === 0 || radius < 0) continue;
      const outline = map.tiling.hexagons
        ? hexagonOutline(map.tiling, settings.goal, radius)
        : rangeOutline(settings, radius);
      pen.strokes([outline], INK.goal, 1.5, [5, 5]);
    }
    if (path) drawPath(pen, path, settings.size, this.#found ? INK.path : INK.partial);
  }
}

function headlineOf(outcome: string, path?: GridPath): string {
  if (!path) return `No path: ${explain(outcome)}.`;
  if (outcome !== FOUND) return `Gets only as near as ${cellText(path.goal)}: ${explain(outcome)}.`;
  const length = counted(path.steps, path.legs.length > 0 ? "leg" : "step");
  return `${length} from ${cellText(path.start)} to ${cellText(path.goal)}`;
}

/** A closed line around the centres of the cells within `radius` of the goal. */
function rangeOutline({ goal, metric }: Settings, radius: number): Point[] {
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
