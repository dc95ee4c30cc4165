// A movement range and a flow field, which are both a Reach.

import { type Cell, cellText, fromBase64 } from "../../base/decoder.js";
import { between, contains, enclose, type Point, square } from "../../base/geometry.js";
import { counted, decimal } from "../../base/text.js";
import { INK } from "../../canvas/palette.js";
import type { Pen } from "../../canvas/pen.js";
import { pictureOf } from "../../canvas/picture.js";
import { centreOf, STEPS } from "../../map/tiling.js";
import { explain, FOUND } from "../../server/outcomes.js";
import type { Session } from "../../session/session.js";
import { type Answer, endMarker, type Marker, type Mode } from "../mode.js";

const LEAST_COST_SCALE = 24;
const LEAST_ARROW_SCALE = 12;

interface Reached extends Cell {
  readonly cost: number;
  readonly direction?: number;
}

export class RangeMode implements Mode {
  constructor(private readonly session: Session) {}

  get markers(): Marker[] {
    return [endMarker(this.session, "start", this.session.settings.size)];
  }

  ask(): Promise<Answer> {
    const { start, budget } = this.session.settings;
    const what = `within a cost of ${budget} from ${cellText(start)}`;
    return askReach(this.session, { start, maxCost: budget }, what, drawCosts);
  }
}

export class FlowMode implements Mode {
  constructor(private readonly session: Session) {}

  get markers(): Marker[] {
    return [endMarker(this.session, "goal", this.session.settings.size)];
  }

  ask(): Promise<Answer> {
    const { goal, flow } = this.session.settings;
    const question = { start: goal, maxCost: flow, toward: true, directions: true };
    const what = `in the flow to ${cellText(goal)}, within a cost of ${flow}`;
    return askReach(this.session, question, what, drawArrows);
  }
}

async function askReach(
  session: Session,
  question: { start: Cell; maxCost: number },
  what: string,
  drawDetail: (pen: Pen, cells: readonly Reached[]) => void,
): Promise<Answer> {
  const { reply } = await session.ask("reach", question);
  const { outcome, cells: pairs = [], costs = [] } = reply;
  const directions = fromBase64(reply.directions ?? "");
  const cells = costs.map((cost, i) => {
    return { x: pairs[2 * i] ?? 0, y: pairs[2 * i + 1] ?? 0, cost, direction: directions[i] };
  });
  if (cells.length === 0) return { headline: `No cells: ${explain(outcome)}.`, tone: "bad" };

  // Blue that fades as the budget runs out.
  const bounds = cells.reduce((box, cell) => enclose(box, square(cell)), square(question.start));
  const picture = pictureOf(bounds, (colour) => {
    for (const cell of cells)
      colour(cell, [130, 190, 255, 220 - (110 * cell.cost) / (question.maxCost || 1)]);
  });
  const size = counted(cells.length, "cell");
  return {
    headline: outcome === FOUND ? `${size} ${what}` : `Cut short at ${size}: ${explain(outcome)}.`,
    tone: outcome === FOUND ? "good" : "bad",
    draw: (pen) => {
      pen.picture(picture);
      drawDetail(pen, cells);
    },
  };
}

function drawCosts(pen: Pen, cells: readonly Reached[]): void {
  if (pen.scale < LEAST_COST_SCALE) return;
  for (const cell of cells) {
    if (contains(pen.visible, cell)) pen.text(square(cell), decimal(cell.cost, 1), INK.dark, 11);
  }
}

function drawArrows(pen: Pen, cells: readonly Reached[]): void {
  if (pen.scale < LEAST_ARROW_SCALE) return;
  const { tiling } = pen.projection;
  const lines: Point[][] = [];
  for (const cell of cells) {
    const step = STEPS[cell.direction ?? STEPS.length];
    if (!step || !contains(pen.visible, cell)) continue;
    const from = centreOf(tiling, cell);
    const to = centreOf(tiling, { x: cell.x + step.x, y: cell.y + step.y });
    const tip = between(from, to, 0.27 / Math.hypot(to.x - from.x, to.y - from.y));
    const [dx, dy] = [(tip.x - from.x) * 0.6, (tip.y - from.y) * 0.6];
    const barb = (side: number) => ({ x: tip.x - dx + dy * side, y: tip.y - dy - dx * side });
    lines.push([between(tip, from, 2), tip], [barb(-0.8), tip, barb(0.8)]);
  }
  pen.strokes(lines, INK.dark, 1.25);
}
