// Routes and verdicts as answers.

import { type Cell, cellText, type GridPath } from "../base/decoder.js";
import { square } from "../base/geometry.js";
import { counted } from "../base/text.js";
import { drawPath } from "../canvas/overlays.js";
import { INK } from "../canvas/palette.js";
import type { GridMap } from "../map/grid-map.js";
import { cellOf, pathOf, type Route, type Verdict } from "../server/messages.js";
import { explain, FOUND, LEGAL } from "../server/outcomes.js";
import type { Answer } from "./mode.js";
import type { Walker } from "./play/walker.js";

const METHODS: Partial<Record<string, string>> = {
  ALGORITHM_ASTAR: "A*",
  ALGORITHM_DIJKSTRA: "Dijkstra",
  ALGORITHM_JPS: "JPS",
  ALGORITHM_INDEX: "Index",
};

/** What an answer is about, and who will walk it. */
export interface Asked {
  readonly map: GridMap;
  readonly size: number;
  readonly milliseconds: number;
  readonly walker: Walker;
}

export function routeAnswer(route: Route, { map, size, milliseconds, walker }: Asked): Answer {
  const { outcome, cost = 0, algorithm = "" } = route;
  const path = pathOf(route);
  if (!path) return { headline: `No path: ${explain(outcome)}.`, tone: "bad" };
  const isFound = outcome === FOUND;
  return {
    headline: isFound
      ? `${lengthOf(path)} from ${cellText(path.start)} to ${cellText(path.goal)}`
      : `Gets only as near as ${cellText(path.goal)}: ${explain(outcome)}.`,
    tone: isFound ? "good" : "bad",
    facts: { path, yUp: map.yUp, cost, method: METHODS[algorithm], milliseconds },
    cast: walker.offer({ path, size, onHexagons: map.tiling.hexagons, result: outcome }),
    draw: (pen) => drawPath(pen, path, size, isFound ? INK.path : INK.partial),
  };
}

/** The verdict in words, with nothing to draw or play. */
export function bareVerdict(start: Cell, goal: Cell, { fault, steps = 0 }: Verdict): Answer {
  const isLegal = fault === LEGAL;
  const result = isLegal ? "legal" : `after ${counted(steps, "step")} it ${explain(fault)}`;
  return {
    headline: `From ${cellText(start)} to ${cellText(goal)}: ${result}.`,
    tone: isLegal ? "good" : "bad",
  };
}

export function verdictAnswer(path: GridPath, verdict: Verdict, asked: Asked): Answer {
  const { map, size, milliseconds, walker } = asked;
  const { fault, last, cost = 0 } = verdict;
  const isLegal = fault === LEGAL;
  return {
    ...bareVerdict(path.start, path.goal, verdict),
    facts: { path, yUp: map.yUp, cost: isLegal ? cost : undefined, method: "Check", milliseconds },
    cast: walker.offer({ path, size, onHexagons: map.tiling.hexagons, result: verdict }),
    draw: (pen) => {
      drawPath(pen, path, size, isLegal ? INK.path : INK.partial);
      pen.badge(square(path.start, size), INK.start, "S");
      pen.badge(square(path.goal, size), INK.goal, "G");
      if (!isLegal) pen.badge(square(cellOf(last), size), INK.shut, "!");
    },
  };
}

export function lengthOf(path: GridPath): string {
  return counted(path.steps, path.legs.length > 0 ? "leg" : "step");
}
