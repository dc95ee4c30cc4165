import { clamp } from "../base/geometry.js";

/** Behind the game, so that a walk has arrived by the time it begins. */
const LAG_SECONDS = 0.3;
/** Past the last news of the game's clock, so that sparse news does not make the units stutter. */
const OVERRUN_SECONDS = 1;
/** A smaller gap is closed by running faster, which the eye does not notice. */
const JUMP_SECONDS = 2;

/** The game's time, for a spectator. It never runs backwards. `wall` is the page's, in seconds. */
export class LiveClock {
  #heard: { now: number; wall: number };
  #shown: { time: number; wall: number };

  constructor(
    now: number,
    private readonly ticksPerSecond: number,
    wall: number,
  ) {
    this.#heard = { now, wall };
    this.#shown = { time: Math.max(0, now - LAG_SECONDS * ticksPerSecond), wall };
  }

  hear(now: number, wall: number): void {
    if (now > this.#heard.now) this.#heard = { now, wall };
  }

  read(wall: number): number {
    const { ticksPerSecond } = this;
    const [heard, shown] = [this.#heard, this.#shown];
    const due = heard.now + (wall - heard.wall - LAG_SECONDS) * ticksPerSecond;
    const elapsed = wall - shown.wall;
    const steady = shown.time + elapsed * ticksPerSecond;
    const gap = due - steady;
    const eased = gap > JUMP_SECONDS * ticksPerSecond ? due : steady + gap * Math.min(elapsed, 1);
    const limit = Math.min(heard.now + OVERRUN_SECONDS * ticksPerSecond, Number.MAX_SAFE_INTEGER);
    this.#shown = { time: clamp(eased, shown.time, limit), wall };
    return Math.floor(this.#shown.time);
  }
}
