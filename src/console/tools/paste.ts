import { type Cell, cellText, type GridPath } from "../base/decoder.js";
import { type Pasted, readPasted } from "./description.js";
import { byId, onSubmit } from "../base/dom.js";
import { square } from "../base/geometry.js";
import { cellOf } from "../server/messages.js";
import type { Mode } from "./mode.js";
import { attempt } from "../base/notices.js";
import { explain } from "../server/outcomes.js";
import { drawPath } from "../canvas/overlays.js";
import { INK } from "../canvas/palette.js";
import { showAnswer } from "./answer-card.js";
import type { Pen } from "../canvas/pen.js";
import type { Session } from "../session/session.js";
import { counted, messageOf } from "../base/text.js";
import type { Walker } from "./walker.js";

/** Draws a path from elsewhere, and has the server judge it on the map on show. */
export class PasteMode implements Mode {
  readonly markers = [];
  #refusal?: string;
  #lastLegal?: Cell;

  constructor(
    private readonly session: Session,
    private readonly walker: Walker,
  ) {
    onSubmit("paste", () => this.#submit());
  }

  async refresh(): Promise<void> {
    const { session } = this;
    const { pasted, mode } = session.settings;
    const path = pasted ? this.#read(pasted)?.path : undefined;
    this.walker.offer(path);
    if (path) {
      const { start, moves, legs, goal, steps } = path;
      const answer = await session.ask("check", { paths: [{ start, moves, legs, goal, steps }] });
      if (!answer || session.settings.mode !== mode) return;
      const [{ fault, steps: legalSteps = 0, last, cost = 0 }] = answer.reply.verdicts;
      const legal = fault === "FAULT_NONE";
      this.#lastLegal = legal ? undefined : cellOf(last);
      const verdict = legal
        ? "legal here"
        : `after ${counted(legalSteps, "step")} it ${explain(fault)}`;
      showAnswer(`${summaryOf(path)}: ${verdict}.`, legal ? "good" : "bad", {
        path,
        yUp: session.map.yUp,
        cost: legal ? cost : undefined,
        method: "Check",
        milliseconds: answer.milliseconds,
      });
    } else if (this.#refusal) {
      showAnswer(`Refused: ${this.#refusal}.`, "bad");
    } else {
      showAnswer("Paste a path to see it on this map.", "plain");
    }
  }

  draw(pen: Pen): void {
    const { path } = this.walker;
    const { size } = this.session.settings;
    if (!path) return;
    drawPath(pen, path, size, this.#lastLegal ? INK.partial : INK.path);
    pen.badge(square(path.start, size), INK.start, "S");
    pen.badge(square(path.goal, size), INK.goal, "G");
    if (this.#lastLegal) pen.badge(square(this.#lastLegal, size), INK.shut, "!");
  }

  #submit(): void {
    const { session } = this;
    const { path, mapName } = this.#read(byId("pasted-text", "textarea").value.trim()) ?? {};
    session.update({ pasted: path?.toToken() ?? "" });
    const itsMap = session.info.maps?.find(
      ({ name }) => name === mapName && name !== session.map.name,
    );
    if (itsMap) void attempt(() => session.open({ ...session.portableSettings, map: itsMap.name }));
  }

  #read(text: string): Pasted | undefined {
    this.#refusal = undefined;
    try {
      return readPasted(text);
    } catch (error) {
      this.#refusal = messageOf(error);
      return undefined;
    }
  }
}

function summaryOf({ start, goal }: GridPath): string {
  return `From ${cellText(start)} to ${cellText(goal)}`;
}
