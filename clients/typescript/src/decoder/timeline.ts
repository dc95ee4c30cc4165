import { type Cell, cellText, type Position, sameCell } from "./cell.js";
import { eased, type Easing, NO_EASING, takeJump } from "./easing.js";
import { invalid, malformed } from "./error.js";
import { checkUint32 } from "./integers.js";
import { type Draft, draftsOf, type PacedPath, PLAIN_PACE, stepsTo, withPaces } from "./paces.js";
import type { GridPath, PathFields } from "./path.js";
import { isPastCorner, legalPart, restOf } from "./rest.js";
import { checkWalkCount, type Gait, Schedule } from "./schedule.js";
import { checkTime, LAST_TIME } from "./time.js";
import { checkDiagonal, type Place, Walk } from "./walk.js";
import { Reader, Writer } from "./wire.js";

/** All of these are the server's, and 0 unless set. */
export interface TimelineOptions {
  /** A change takes effect this long after it is made, so that clients hear of it in time. */
  readonly delay?: number;
  /** How long after it began a client's own path may come. */
  readonly tolerance?: number;
  /** As in Walk. */
  readonly diagonal?: number;
}

/** Stands for a request to octway, while its answer is awaited. */
export type Ticket = number;

/**
 * What became of an answer. "stale": a later request has taken its place, so forget it.
 * "ask-again": it is still wanted, but the unit or the world has moved on.
 */
export type Uptake = "taken" | "stale" | "ask-again";

interface Pending {
  readonly ticket: Ticket;
  readonly time: number;
  /** For an order, the world has changed since. For a rest, the walks have. */
  isOutdated?: boolean;
}

/**
 * One unit's movement: the walk in force, and those sent ahead. A game server and each of its
 * clients keep one for every unit. `now` is the game's clock, which must not go back.
 *
 * Each change begins exactly where the unit is, and replaces what was sent ahead. A call that
 * throws leaves the unit's movement as it was.
 */
export class Timeline {
  readonly #delay: number;
  readonly #tolerance: number;
  readonly #diagonal: number;
  #schedule = new Schedule();
  #easing = NO_EASING;
  /** When a walk was last added to others. The easing has taken every jump up to then. */
  #addedAt?: number;
  /** Kept until the walks change, so that each jump is worked out once and not in every frame. */
  #lastDrawn?: { readonly time: number; readonly easing: Easing };
  #gait: Gait = { speed: 0, stunnedUntil: 0 };
  /** When the last change takes effect. No later one does so sooner. */
  #changedAt = 0;
  /** When it was last placed, stopped or given an order. */
  #commandedAt = 0;
  #lastTicket = 0;
  #order?: Pending & { readonly isClaim: boolean };
  #rest?: Pending & PacedPath;

  /** It has no walk until it is placed, decoded or added to. */
  constructor({ delay = 0, tolerance = 0, diagonal = 0 }: TimelineOptions = {}) {
    this.#delay = checkTime(delay);
    this.#tolerance = checkTime(tolerance);
    this.#diagonal = checkDiagonal(diagonal);
  }

  /** When it comes to the end of its last walk. Undefined if it never does. */
  get arrivalTime(): number | undefined {
    return this.#schedule.last?.arrivalTime;
  }

  /** The exact place, if it has a walk. Ask for no time before the last `now`. */
  at(time: number): Place | undefined {
    if (this.#schedule.isEmpty) return undefined;
    const { walk } = this.#schedule.at(time);
    const place = walk.at(time);
    return walk === this.#schedule.last ? place : { ...place, arrived: false };
  }

  /** Where to draw it. This eases into a walk that was added late, and is then the exact place. */
  drawn(time: number): Position | undefined {
    const place = this.at(time);
    if (!place) return undefined;
    this.#lastDrawn = { time, easing: this.#easingAt(time) };
    return eased(this.#lastDrawn.easing, time, place);
  }

  joinCell(time: number): Cell {
    return this.#schedule.at(time).walk.joinCell(time);
  }

  /** Stands it on a cell at once: a spawn or a teleport. `speed` is on plain ground. */
  place(now: number, cell: Cell, speed: number): void {
    const walk = new Walk({ path: { start: cell }, speed, diagonal: this.#diagonal });
    this.#dropSpent(now);
    this.#replace(now, [{ walk, pace: PLAIN_PACE }], { ...this.#gait, speed: walk.speed });
    this.#order = this.#rest = undefined;
    this.#commandedAt = now;
  }

  /** It keeps its path, and its paces. 0 pauses it until the next change of speed. */
  setSpeed(now: number, speed: number): void {
    this.#retime(now, { ...this.#gait, speed: checkUint32("speed", speed) });
  }

  /** Holds it where it is, and then lets it go on. Only a duration of 0 ends a stun early. */
  stun(now: number, duration: number): void {
    // Any duration past the end of time, such as Infinity, has no end.
    const ticks = duration > LAST_TIME ? Infinity : checkTime(duration);
    const until = Math.max(this.#changeTime(now) + ticks, ticks && this.#gait.stunnedUntil);
    this.#retime(now, { ...this.#gait, stunnedUntil: until });
  }

  /** It comes to rest on its join cell, and its order is forgotten. */
  stop(now: number): void {
    this.#dropSpent(now);
    const time = this.#changeTime(now);
    const { walk, pace } = this.#schedule.at(time);
    this.#replace(time, [{ walk: walk.stop(time), pace }]);
    this.#order = undefined;
    this.#commandedAt = now;
  }

  /** Begins an order to go somewhere, in place of any earlier one. Ask for a path from `start`. */
  order(now: number): { ticket: Ticket; start: Cell } {
    const time = this.#changeTime(now);
    const start = this.joinCell(time);
    this.#order = { ticket: ++this.#lastTicket, time, isClaim: false };
    this.#commandedAt = now;
    return { ticket: this.#order.ticket, start };
  }

  /**
   * Begins an order with a client's own path. It throws unless `began` is within the tolerance and
   * not before the last order, stop or placing, and `start` was the unit's join cell then. Have the
   * path checked before you follow it.
   */
  claim(now: number, began: number, start: Cell): Ticket {
    // A time further ahead would put off every later change, such as a stun.
    const time = Math.min(checkTime(began), this.#changeTime(now));
    if (Math.abs(now - began) > this.#tolerance) {
      const limit = `the tolerance of ${this.#tolerance} from ${now}`;
      throw invalid(`the path began at ${began}, which is past ${limit}`);
    }
    if (began < this.#commandedAt) {
      const command = `the order, stop or placing at ${this.#commandedAt}`;
      throw invalid(`the path began at ${began}, before ${command}`);
    }
    const join = this.joinCell(began);
    if (!sameCell(start, join)) {
      const [from, joining] = [cellText(start), cellText(join)];
      throw invalid(`the path starts at ${from}, and the unit was joining ${joining}`);
    }
    this.#order = { ticket: ++this.#lastTicket, time, isClaim: true };
    return this.#order.ticket;
  }

  /** Ends an order, by joining its path on. `paces` are a route's or a verdict's. */
  follow(now: number, ticket: Ticket, path: PathFields, paces: readonly number[] = []): Uptake {
    this.joinCell(now); // A bad time, or no walk, is an error even if the answer is stale.
    const paced = withPaces(new Walk({ path }).path, paces);
    const order = this.#order;
    if (!order || order.ticket !== ticket) return "stale";
    const time = Math.max(order.time, this.#changedAt, order.isClaim ? 0 : now);
    const uptake = order.isOutdated || this.#rest ? "ask-again" : this.#join(now, time, paced);
    this.#order = undefined;
    return uptake;
  }

  /**
   * For when the world changes, at a time no later than now + delay: the steps that the unit has yet
   * to finish then. Have them checked, with `leaveBlockedStart`.
   */
  rest(time: number): { ticket: Ticket; path: GridPath } {
    // It takes the place of one that has had no verdict, and so must cover that one's time too.
    const from = Math.max(Math.min(checkTime(time), this.#rest?.time ?? time), this.#changedAt);
    const rest = restOf(this.#schedule.wayFrom(from));
    this.#rest = { ...rest, ticket: ++this.#lastTicket, time: from };
    if (this.#order) this.#order.isOutdated = true;
    return { ticket: this.#rest.ticket, path: rest.path };
  }

  /**
   * Give it the `steps` of every such verdict, and whether the fault is a corner. The walk then ends
   * where the legal part does. A unit that is already on the barred step turns back, unless it has
   * passed the corner that bars it.
   */
  cut(ticket: Ticket, legalSteps: number, isCorner: boolean): Uptake {
    checkUint32("legalSteps", legalSteps);
    const rest = this.#rest;
    if (!rest || rest.ticket !== ticket) return "stale";
    if (rest.isOutdated) return "ask-again";
    const [current] = this.#schedule.wayFrom(rest.time);
    const steps = isCorner && legalSteps === 0 && isPastCorner(current.walk) ? 1 : legalSteps;
    if (steps < rest.path.steps) this.#replace(rest.time, legalPart(rest, steps, current));
    this.#rest = undefined;
    return "taken";
  }

  /** The walks to send. Each comes once. */
  takeNews(): Walk[] {
    return this.#schedule.takeNews();
  }

  /** Takes in a walk that was made elsewhere. They may come in any order, and twice. */
  add(now: number, walk: Walk): void {
    checkTime(now);
    if (!(walk instanceof Walk)) throw invalid("a timeline takes a Walk: decode its bytes first");
    if (this.#schedule.isEmpty) {
      this.#insert(walk);
      return;
    }
    const before = this.#schedule.at(now).walk;
    this.#easing = this.#easingAt(now);
    this.#addedAt = now;
    this.#dropSpent(now);
    this.#insert(walk);
    this.#easing = takeJump(this.#easing, now, before, this.#schedule.at(now).walk);
  }

  /** The Timeline message: all that a client needs from `now` on. */
  encode(now: number): Uint8Array {
    const writer = new Writer();
    for (const walk of this.#schedule.from(checkTime(now))) writer.delimited(1, walk.encode());
    return writer.finish();
  }

  /** Replaces all its walks with those of a Timeline message. Nothing is eased. */
  decode(bytes: Uint8Array): void {
    const walks = decodeWalks(bytes);
    this.#schedule = new Schedule();
    this.#easing = NO_EASING;
    this.#addedAt = this.#lastDrawn = undefined;
    this.#gait = { speed: 0, stunnedUntil: 0 };
    this.#changedAt = this.#commandedAt = 0;
    this.#order = this.#rest = undefined;
    for (const walk of walks) this.#insert(walk);
  }

  #changeTime(now: number): number {
    // A verdict that is awaited must still be able to cut the walk at the time that it is about.
    const latest = this.#rest && this.#rest.time >= now ? this.#rest.time : LAST_TIME;
    return Math.max(Math.min(checkTime(now) + this.#delay, latest), this.#changedAt);
  }

  #easingAt(time: number): Easing {
    const added = { time: this.#addedAt ?? time, easing: this.#easing };
    const last = this.#lastDrawn;
    const since = last && added.time <= last.time && last.time <= time ? last : added;
    let { easing } = since;
    let before: Walk | undefined;
    for (const walk of this.#schedule.from(since.time, time)) {
      if (before) easing = takeJump(easing, walk.startTime, before, walk);
      before = walk;
    }
    return easing;
  }

  #dropSpent(now: number): void {
    let keptFrom = Math.max(checkTime(now) - this.#tolerance, 0);
    if (this.#order?.isClaim) keptFrom = Math.min(keptFrom, this.#order.time);
    if (this.#rest) keptFrom = Math.min(keptFrom, Math.max(this.#rest.time, this.#changedAt));
    this.#schedule.dropBefore(keptFrom);
    this.#lastDrawn = undefined;
  }

  #replace(time: number, drafts: readonly Draft[], gait = this.#gait): void {
    this.#schedule.replace(time, drafts, gait);
    this.#gait = gait;
    this.#changedAt = time;
    this.#lastDrawn = undefined;
    if (this.#rest) this.#rest.isOutdated = true;
  }

  #retime(now: number, gait: Gait): void {
    this.#dropSpent(now);
    const time = this.#changeTime(now);
    this.#replace(time, this.#schedule.wayFrom(time), gait);
  }

  #join(now: number, time: number, paced: PacedPath): Uptake {
    this.#dropSpent(now);
    const { walk, pace } = this.#schedule.at(time);
    const behind = stepsTo(paced.path, walk.joinCell(time));
    if (behind === undefined) {
      // If it walked on, the next answer could miss it too. Once it stands, none can.
      this.stop(now);
      return "ask-again";
    }
    // The step that the unit is on keeps its own pace.
    const onward = draftsOf(paced, behind, paced.path.steps, walk.diagonal);
    const merged = onward[0]?.pace === pace ? onward.shift() : undefined;
    const joined = merged ? walk.splice(time, merged.walk.path) : walk.stop(time);
    this.#replace(time, [{ walk: joined, pace }, ...onward]);
    return "taken";
  }

  #insert(walk: Walk): void {
    const speed = this.#gait.speed || walk.speed;
    if (!this.#schedule.insert(walk, speed)) return;
    this.#gait = { ...this.#gait, speed };
    if (this.#rest) this.#rest.isOutdated = true;
  }
}

export function decodeWalks(bytes: Uint8Array): Walk[] {
  const walks: Walk[] = [];
  const reader = new Reader(bytes);
  for (const field of reader.fields()) {
    if (field === 1) {
      checkWalkCount(walks.length + 1);
      walks.push(Walk.decode(reader.delimited(`walks[${walks.length}]`)));
    } else {
      reader.skip();
    }
  }
  if (walks.length === 0) throw malformed("the timeline has no walk");
  return walks;
}
