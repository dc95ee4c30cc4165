import { CELL_SIZE, cellText, GridPath, Walk } from "../base/decoder.js";
import { byId, onClick, setOutput, setText } from "../base/dom.js";
import { square } from "../base/geometry.js";
import { pathOf } from "../server/messages.js";
import { remark } from "../base/notices.js";
import { drawPath } from "../canvas/overlays.js";
import { INK } from "../canvas/palette.js";
import type { Pen } from "../canvas/pen.js";
import type { Session } from "../session/session.js";
import { findRequest } from "../session/settings.js";
import { messageOf } from "../base/text.js";

const now = () => Math.round(performance.now());

/** Holds the path on show, and plays it as a game client would. */
export class Walker {
  #path?: GridPath;
  #walk?: Walk;

  constructor(
    private readonly session: Session,
    private readonly redraw: () => void,
  ) {
    onClick("play", () => this.#playOrPause());
    onClick("stop", () => this.#follow(undefined));
    let before = { ...session.settings, shown: session.map };
    session.onChange(() => {
      const { start, mode, pasted, speed } = session.settings;
      if (session.map !== before.shown || mode !== before.mode || pasted !== before.pasted)
        this.offer(undefined);
      if (!this.#path || start !== before.start) this.#follow(undefined);
      else if (speed !== before.speed && this.#walk?.speed)
        this.#follow(this.#walk.withSpeed(now(), this.#speed));
      before = { ...session.settings, shown: session.map };
    });
  }

  get path(): GridPath | undefined {
    return this.#path;
  }

  offer(path: GridPath | undefined): void {
    this.#path = path;
    this.#follow(this.#walk);
  }

  /** Sends a unit that is under way to the present goal, or stops it if there is no path. */
  async redirect(): Promise<void> {
    const walk = this.#walk;
    const time = now();
    if (!walk || walk.at(time).arrived) {
      this.#follow(undefined);
      return;
    }
    const start = walk.joinCell(time);
    const answer = await this.session.ask("find", findRequest(this.session.settings, start));
    if (!answer) return;
    // A pause or a change of speed has moved the join cell.
    if (this.#walk !== walk) return this.redirect();
    this.#follow(walk.splice(time, pathOf(answer.reply.routes[0]) ?? new GridPath({ start })));
  }

  draw(pen: Pen): void {
    const walk = this.#walk;
    const place = walk?.at(now());
    const moving = Boolean(walk?.speed) && !place?.arrived;
    const play = byId("play", "button");
    setText(play, moving ? "Pause" : "Play");
    play.disabled = !this.#path && !moving;
    byId("stop", "button").disabled = !walk;
    const doing = place?.arrived ? "Arrived" : moving ? "Walking" : "Paused";
    setOutput("walk-state", place ? `${doing} at ${cellText(place.cell)}` : "");
    if (!walk || !place) return;

    const { size } = this.session.settings;
    if (walk.path.toToken() !== this.#path?.toToken()) drawPath(pen, walk.path, size, INK.walker);
    pen.badge(square({ x: place.x / CELL_SIZE, y: place.y / CELL_SIZE }, size), INK.walker);
    if (moving) this.redraw();
  }

  /** The setting is in cells a second, and the clock in milliseconds. */
  get #speed(): number {
    return (this.session.settings.speed * CELL_SIZE) / 1000;
  }

  #playOrPause(): void {
    const [walk, path, time] = [this.#walk, this.#path, now()];
    if (walk && !walk.at(time).arrived)
      this.#follow(walk.withSpeed(time, walk.speed ? 0 : this.#speed));
    else if (path) this.#setOut(path, time);
  }

  #setOut(path: GridPath, startTime: number): void {
    const diagonal = this.session.map.tiling.hexagons ? CELL_SIZE : undefined;
    try {
      this.#follow(new Walk({ path, startTime, speed: this.#speed, diagonal }));
    } catch (error) {
      // A pasted path may be past the limits of a walk.
      remark(`This path cannot be played: ${messageOf(error)}.`);
    }
  }

  #follow(walk: Walk | undefined): void {
    this.#walk = walk;
    this.redraw();
  }
}
