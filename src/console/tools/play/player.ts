import { CELL_SIZE } from "../../base/decoder.js";
import { byId, onClick, setOutput, setText } from "../../base/dom.js";
import type { Pen } from "../../canvas/pen.js";

/** Every unit walks a cell in 1000 ticks, and the speed setting is the ticks in a millisecond. */
export const UNIT_SPEED = CELL_SIZE / 1000;

/** The units that Play sets going. */
export interface Cast {
  /** When the last comes to rest. None if they have not set out. */
  readonly endTime?: number;
  /** Sets out, or goes back to the beginning. Gives the time to play from, or none if it cannot. */
  begin(): number | undefined;
  reset(): void;
  draw(pen: Pen, time: number): void;
  describe(time: number, isPaused: boolean): string;
}

/** The game's clock, and its buttons. It stands still while an answer is awaited. */
export class Player {
  #cast?: Cast;
  #time = 0;
  #wall = 0;
  #rate = 1;
  #isPlaying = false;

  constructor(private readonly redraw: () => void) {
    onClick("play", () => this.#playOrPause());
    onClick("stop", () => {
      this.#cast?.reset();
      this.rewind();
    });
  }

  get time(): number {
    const wall = performance.now();
    const end = this.#cast?.endTime;
    if (this.#isPlaying && end !== undefined) {
      const due = this.#time + (wall - this.#wall) * this.#rate;
      this.#time = Math.max(this.#time, Math.min(due, end));
    }
    this.#wall = wall;
    return Math.floor(this.#time);
  }

  /** With no cast, there is nothing to play for now. */
  offer(cast: Cast | undefined, rate: number): void {
    this.#time = this.time;
    this.#cast = cast;
    this.#rate = rate;
  }

  resume(): void {
    this.#time = this.time;
    this.#isPlaying = true;
    this.redraw();
  }

  rewind(): void {
    this.#time = 0;
    this.#isPlaying = false;
    this.redraw();
  }

  /** `cast` may be one whose clock is held. */
  draw(pen: Pen, cast: Cast | undefined): void {
    const { time } = this;
    const isMoving = this.#isPlaying && time < (cast?.endTime ?? 0);
    const play = byId("play", "button");
    setText(play, isMoving ? "Pause" : "Play");
    play.disabled = !cast;
    byId("stop", "button").disabled = cast?.endTime === undefined;
    setOutput("walk-state", cast?.describe(time, !this.#isPlaying) ?? "");
    cast?.draw(pen, time);
    if (isMoving) this.redraw();
  }

  #playOrPause(): void {
    const cast = this.#cast;
    if (!cast) return;
    if (this.time < (cast.endTime ?? 0)) {
      this.#isPlaying = !this.#isPlaying;
    } else {
      const from = cast.begin();
      this.#time = from ?? 0;
      this.#isPlaying = from !== undefined;
    }
    this.redraw();
  }
}
