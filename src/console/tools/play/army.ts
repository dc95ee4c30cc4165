import { type Cell, CELL_SIZE, inForce, type Walk } from "../../base/decoder.js";
import type { Point } from "../../base/geometry.js";
import { counted, present } from "../../base/text.js";
import { drawFaintPath, drawUnit } from "../../canvas/overlays.js";
import { INK } from "../../canvas/palette.js";
import type { Pen } from "../../canvas/pen.js";
import { type Replies, type WalkMessage, walkOf } from "../../server/messages.js";
import { type Cast, UNIT_SPEED } from "./player.js";

/** What a unit does from one Plan until the next. */
interface Course {
  readonly time: number;
  readonly messages: readonly WalkMessage[];
  readonly walks: readonly Walk[];
  readonly goal?: Cell;
  readonly ending?: string;
}

/** A unit's courses, in order of time. */
type Unit = [Course, ...Course[]];

const ENDINGS = {
  ENDING_ARRIVED: "on the goal",
  ENDING_NEAR: "near it",
  ENDING_SHORT: "stopped short",
  ENDING_KEPT: "not planned",
};

/** Units that move by Plans. It keeps their courses, so that they can be played again. */
export class Army implements Cast {
  selected = new Set<number>();
  #units: Unit[] = [];
  /** Before this the world was another, so playing again begins here. */
  #since = 0;

  constructor(readonly places: readonly Cell[]) {
    this.reset();
  }

  get endTime(): number | undefined {
    const moved = this.#units.filter((unit) => unit.length > 1);
    return moved.length > 0 ? Math.max(...moved.map((unit) => endOf(lastOf(unit)))) : undefined;
  }

  /** Where each comes to rest. No two share a cell. */
  get restingCells(): Cell[] {
    return this.#units.flatMap((unit) => lastOf(unit).walks.at(-1)?.path.goal ?? []);
  }

  begin(): number | undefined {
    return this.endTime === undefined ? undefined : this.#since;
  }

  reset(): void {
    this.#since = 0;
    this.#units = this.places.map((cell) => [
      courseOf(0, [{ path: { start: cell, goal: cell }, speed: UNIT_SPEED }]),
    ]);
  }

  centresAt(time: number): Point[] {
    return this.#units.map((unit) => {
      const { x = 0, y = 0 } = inForce(courseAt(unit, time).walks, time)?.at(time) ?? {};
      return { x: x / CELL_SIZE + 0.5, y: y / CELL_SIZE + 0.5 };
    });
  }

  /** Sends the selected to `goal`. With none, the world has changed, and all who are on their way
   * are planned again. */
  async plan(
    time: number,
    goal: Cell | undefined,
    ask: (question: object) => Promise<Replies["plan"]>,
  ): Promise<void> {
    const units = this.#units;
    const all = units.map((unit, index) => {
      const course = courseAt(unit, time);
      const isUnderWay = time < endOf(course) || course.ending === "ENDING_SHORT";
      const to = goal ? this.selected.has(index) && goal : isUnderWay && course.goal;
      return { unit, timeline: { walks: course.messages }, goal: to };
    });
    const members = all.flatMap((each) => (each.goal ? { ...each, goal: each.goal } : []));
    const question = {
      time,
      members: members.map(({ timeline, goal }) => ({ timeline, goal, speed: UNIT_SPEED })),
      others: all.filter((each) => !each.goal).map(({ timeline }) => timeline),
    };
    const { courses } = members.length > 0 ? await ask(question) : { courses: [] };
    if (!goal) this.#since = time;
    // It may have been playing again, and what came later then no longer happens.
    for (const unit of units) unit.length = unit.indexOf(courseAt(unit, time)) + 1;
    members.forEach(({ unit, timeline, goal }, i) => {
      const walks = courses[i]?.timeline?.walks ?? timeline.walks;
      unit.push({ ...courseOf(time, walks), goal, ending: courses[i]?.ending });
    });
  }

  /** How the latest orders end, such as "1 on the goal". */
  get endings(): string[] {
    const endings = this.#units.map((unit) => lastOf(unit).ending);
    return present(
      Object.entries(ENDINGS).map(([name, text]) => {
        const count = endings.filter((ending) => ending === name).length;
        return count > 0 && `${count} ${text}`;
      }),
    );
  }

  get allGetThere(): boolean {
    const endings = this.#units.map((unit) => lastOf(unit).ending);
    return !endings.includes("ENDING_SHORT") && !endings.includes("ENDING_KEPT");
  }

  draw(pen: Pen, time: number): void {
    for (const course of this.#units.map((unit) => courseAt(unit, time))) {
      if (time >= endOf(course)) continue;
      for (const { path } of course.walks) drawFaintPath(pen, path, 1, INK.path);
    }
    this.centresAt(time).forEach((centre, index) =>
      drawUnit(pen, centre, this.selected.has(index) ? INK.walker : INK.dark),
    );
  }

  describe(time: number, isPaused: boolean): string {
    if (this.endTime === undefined) return "";
    const moving = this.#units.filter((unit) => time < endOf(courseAt(unit, time))).length;
    if (time >= this.endTime) return "All at rest";
    return `${isPaused ? "Paused, with " : ""}${counted(moving, "unit")} on the way`;
  }
}

function courseOf(time: number, messages: readonly WalkMessage[]): Course {
  return { time, messages, walks: messages.flatMap((message) => walkOf(message) ?? []) };
}

function lastOf(unit: Unit): Course {
  return unit.at(-1) ?? unit[0];
}

function courseAt(unit: Unit, time: number): Course {
  return unit.filter((course) => course.time <= time).at(-1) ?? unit[0];
}

function endOf({ time, walks }: Course): number {
  return Math.max(time, walks.at(-1)?.arrivalTime ?? 0);
}
