import { type Cell, sameCell } from "../../base/decoder.js";
import { checkedValue, onClick, setOutput } from "../../base/dom.js";
import { contains, type Rect, spanning, square } from "../../base/geometry.js";
import { attempt, remark } from "../../base/notices.js";
import { counted, listed } from "../../base/text.js";
import type { Drag, Spot } from "../../canvas/gestures.js";
import { INK } from "../../canvas/palette.js";
import type { Pen } from "../../canvas/pen.js";
import { cellOf } from "../../server/messages.js";
import { toggleAt } from "../../session/doors.js";
import type { Session } from "../../session/session.js";
import type { Answer, Mode } from "../mode.js";
import { Army } from "../play/army.js";
import type { Player } from "../play/player.js";

const SQUAD = 12;

/** Units that are selected, ordered and played. */
export class GroupMode implements Mode {
  readonly markers = [];
  #army = new Army([]);
  /** The goal of an order that has yet to be planned. It stays if the request fails. */
  #order?: Cell;
  #goal?: Cell;
  #box?: Rect;

  constructor(
    private readonly session: Session,
    private readonly player: Player,
    private readonly redraw: () => void,
  ) {
    onClick("add-units", () => void attempt(() => this.#addSquad()));
    onClick("clear-units", () => session.update({ units: [] }));
    onClick("select-all", () => this.#select(session.map));
    // Stop takes back every order, and so the answer that tells how they end.
    onClick("stop", () => {
      if (session.settings.mode === "group") session.update();
    });
    session.onChange(() => {
      const { units, mode } = session.settings;
      if (units === this.#army.places && (mode === "group" || !this.#goal)) return;
      this.#army = new Army(units);
      this.#order = this.#goal = undefined;
      player.rewind();
      this.#select(session.map);
    });
  }

  async ask(): Promise<Answer> {
    const { session, player } = this;
    const [army, order] = [this.#army, this.#order];
    if (session.map.tiling.hexagons)
      return { headline: "Groups are planned on squares only.", tone: "bad" };
    if (army.places.length === 0) return { headline: "Add some units.", tone: "plain" };

    await army.plan(player.time, order, async (plan) => (await session.ask("plan", plan)).reply);
    if (this.#order === order) this.#order = undefined;
    if (order) player.resume();
    const goal = (this.#goal = order ?? this.#goal);
    if (!goal || army.endTime === undefined)
      return { headline: "Click where the selected should go.", tone: "plain", cast: army };
    return {
      headline: `They end ${listed(army.endings)}.`,
      tone: army.allGetThere ? "good" : "bad",
      cast: army,
      draw: (pen) => pen.outline(square(goal), INK.goal),
    };
  }

  draw(pen: Pen): void {
    if (!this.#box) return;
    pen.fill(this.#box, `${INK.walker}40`);
    pen.outline(this.#box, INK.walker);
  }

  /** A drag selects, and a press that stays on its cell is a click. */
  grab({ cell: from }: Spot): Drag {
    const showBox = (box: Rect | undefined): void => {
      this.#box = box;
      this.redraw();
    };
    return {
      move: ({ cell }) => showBox(sameCell(cell, from) ? undefined : spanning(from, cell)),
      end: () => {
        if (this.#box) this.#select(this.#box);
        else if (contains(this.session.map, from)) this.#click(from);
        showBox(undefined);
      },
      cancel: () => showBox(undefined),
    };
  }

  #click(cell: Cell): void {
    const action = checkedValue("group-click");
    if (action === "door") {
      toggleAt(this.session, cell);
    } else if (action === "unit") {
      const cells = this.#army.restingCells;
      const others = cells.filter((each) => !sameCell(each, cell));
      this.session.update({ units: others.length < cells.length ? others : [...cells, cell] });
    } else if (this.#army.selected.size === 0) {
      remark("No unit is selected. Drag a box round some.");
    } else {
      this.#order = cell;
      this.session.update();
    }
  }

  #select(box: Rect): void {
    const army = this.#army;
    const centres = army.centresAt(this.player.time);
    army.selected = new Set(centres.flatMap((at, index) => (contains(box, at) ? index : [])));
    setOutput("selection", `${army.selected.size} of ${counted(centres.length, "unit")} selected`);
    this.redraw();
  }

  /** On free cells that can be reached from the start, and are nearest to it. */
  async #addSquad(): Promise<void> {
    const { session } = this;
    const { start, units } = session.settings;
    const cells = this.#army.restingCells;
    const question = { start, closestTo: start, count: cells.length + SQUAD };
    const picked = ((await session.ask("pick", question)).reply.cells ?? []).map(cellOf);
    const free = picked.filter((cell) => !cells.some((taken) => sameCell(taken, cell)));
    if (free.length === 0) remark("There is no free cell near the start of the Path tab.");
    else if (units === session.settings.units)
      session.update({ units: [...cells, ...free.slice(0, SQUAD)] });
  }
}
