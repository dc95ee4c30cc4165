import { type Cell, CELL_SIZE, cellText, type GridPath, Timeline } from "../../base/decoder.js";
import { square } from "../../base/geometry.js";
import { remark } from "../../base/notices.js";
import { messageOf } from "../../base/text.js";
import { drawPath } from "../../canvas/overlays.js";
import { INK } from "../../canvas/palette.js";
import type { Pen } from "../../canvas/pen.js";
import { pathOf, type Route, type Verdict } from "../../server/messages.js";
import { explain, FOUND, LEGAL } from "../../server/outcomes.js";
import { type Cast, UNIT_SPEED } from "./player.js";

/** A path to walk. */
export interface Errand {
  readonly path: GridPath;
  readonly size: number;
  readonly onHexagons: boolean;
  /** The outcome of the Find that gave it, or else the verdict on it. */
  readonly result: string | Verdict;
}

/** One unit, which is moved as a game server would move it. */
export class Walker implements Cast {
  #errand?: Errand;
  #timeline?: Timeline;
  /** Why it will not arrive. */
  #hindrance?: string;
  /** The path that it took on the way, where that is not the errand's. */
  #detour?: GridPath;

  get endTime(): number | undefined {
    return this.#timeline?.arrivalTime;
  }

  /** It is for the next time that it sets out. */
  offer(errand: Errand): this {
    this.#errand = errand;
    return this;
  }

  begin(): number | undefined {
    this.reset();
    if (!this.#errand) return undefined;
    const { path, onHexagons, result } = this.#errand;
    const timeline = new Timeline({ diagonal: onHexagons ? CELL_SIZE : 0 });
    try {
      timeline.place(0, path.start, UNIT_SPEED);
      timeline.follow(0, timeline.order(0).ticket, path);
      if (typeof result === "string") this.#hindrance = hindranceOf(result);
      else this.#cut(timeline, timeline.rest(0).ticket, result);
    } catch (error) {
      // A pasted path may be past the limits of a walk.
      remark(`This path cannot be played: ${messageOf(error)}.`);
      return undefined;
    }
    this.#timeline = timeline;
    return 0;
  }

  reset(): void {
    this.#timeline = this.#hindrance = this.#detour = undefined;
  }

  /**
   * After a change, cuts short the walk of a unit that is under way where that is no longer legal.
   * Given `find`, it then sends it on from there.
   */
  async redirect(
    time: number,
    check: (path: GridPath) => Promise<Verdict>,
    find?: (start: Cell) => Promise<Route>,
  ): Promise<void> {
    const timeline = this.#timeline;
    if (!timeline || time >= (this.endTime ?? 0)) {
      this.reset();
      return;
    }
    const rest = timeline.rest(time);
    this.#cut(timeline, rest.ticket, await check(rest.path));
    if (!find) return;
    const { ticket, start } = timeline.order(time);
    const route = await find(start);
    const path = (this.#detour = pathOf(route));
    this.#hindrance = hindranceOf(route.outcome);
    if (path) timeline.follow(time, ticket, path);
    else timeline.stop(time);
  }

  draw(pen: Pen, time: number): void {
    const place = this.#timeline?.at(time);
    if (!place || !this.#errand) return;
    const { size } = this.#errand;
    if (this.#detour) drawPath(pen, this.#detour, size, INK.walker);
    pen.badge(square({ x: place.x / CELL_SIZE, y: place.y / CELL_SIZE }, size), INK.walker);
  }

  describe(time: number, isPaused: boolean): string {
    const place = this.#timeline?.at(time);
    if (!place) return "";
    const at = cellText(place.cell);
    if (!place.arrived) return `${isPaused ? "Paused" : "Walking"} at ${at}`;
    return this.#hindrance ? `Stopped at ${at}: ${this.#hindrance}` : `Arrived at ${at}`;
  }

  #cut(timeline: Timeline, ticket: number, { fault, steps = 0 }: Verdict): void {
    timeline.cut(ticket, steps, fault === "FAULT_CORNER");
    if (fault !== LEGAL) this.#hindrance = `the next step ${explain(fault)}`;
  }
}

function hindranceOf(outcome: string): string | undefined {
  return outcome === FOUND ? undefined : explain(outcome);
}
