import { type Cell, cellText } from "../base/decoder.js";
import { contextOf } from "../base/dom.js";
import { contains, enclose, type Rect, square } from "../base/geometry.js";
import type { GridMap } from "../map/grid-map.js";
import { blankPicture, type Picture } from "../canvas/picture.js";
import type { Mode } from "./mode.js";
import { explain, FOUND } from "../server/outcomes.js";
import { INK } from "../canvas/palette.js";
import { showAnswer } from "./answer-card.js";
import type { Pen } from "../canvas/pen.js";
import type { Session } from "../session/session.js";
import { counted, decimal } from "../base/text.js";

const LEAST_COST_SCALE = 24;

interface Reached extends Cell {
  readonly cost: number;
}

export class RangeMode implements Mode {
  readonly markers = ["start"] as const;
  #range?: { map: GridMap; cells: Reached[]; picture?: Picture };

  constructor(private readonly session: Session) {}

  async refresh(): Promise<void> {
    const { session } = this;
    const { start, budget, mode } = session.settings;
    const answer = await session
      .ask("reach", { start, maxCost: budget })
      .catch((error: unknown) => {
        this.#range = undefined;
        throw error;
      });
    if (!answer || session.settings.mode !== mode) return;

    const { outcome, cells: pairs = [], costs = [] } = answer.reply;
    const cells = costs.map((cost, i) => ({
      x: pairs[2 * i] ?? 0,
      y: pairs[2 * i + 1] ?? 0,
      cost,
    }));
    this.#range = { map: session.map, cells, picture: shade(cells, budget) };
    const size = counted(cells.length, "cell");
    if (outcome === FOUND)
      showAnswer(`${size} within a cost of ${budget} from ${cellText(start)}`, "good");
    else
      showAnswer(
        `${cells.length > 0 ? `Cut short at ${size}` : "No range"}: ${explain(outcome)}.`,
        "bad",
      );
  }

  draw(pen: Pen): void {
    if (this.#range?.map !== this.session.map || !this.#range.picture) return;
    pen.picture(this.#range.picture);
    if (pen.scale < LEAST_COST_SCALE) return;
    const visible = pen.viewport.visibleCells();
    for (const cell of this.#range.cells) {
      if (contains(visible, cell)) pen.text(square(cell), decimal(cell.cost, 1), INK.dark, 11);
    }
  }
}

/** Green that fades as the budget runs out. */
function shade(cells: Reached[], budget: number): Picture | undefined {
  const bounds = cells.reduce<Rect | undefined>(
    (box, cell) => enclose(box, square(cell)),
    undefined,
  );
  if (!bounds) return undefined;
  const image = new ImageData(bounds.width, bounds.height);
  for (const { x, y, cost } of cells) {
    const opacity = 200 - (120 * cost) / (budget || 1);
    image.data.set([24, 190, 140, opacity], 4 * ((y - bounds.y) * bounds.width + x - bounds.x));
  }
  const picture = blankPicture(bounds);
  contextOf(picture.canvas).putImageData(image, 0, 0);
  return picture;
}
