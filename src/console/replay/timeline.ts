import { CELL_SIZE, type Place, type Walk } from "../base/decoder.js";
import type { Point } from "../base/geometry.js";
import type { UnitEvent } from "./events.js";

/** Each masks any older walk of its unit that comes late, which is seldom much later. */
const KEPT_DEPARTURES = 10_000;
/** Forgetting goes over every unit, so it waits until there is enough to be worth that. */
const EVENTS_PER_SWEEP = 1000;

/** A unit that is present at some time. */
export interface Unit {
  readonly name: string;
  readonly map: string;
  readonly mapHash: string;
  readonly walk: Walk;
  readonly place: Place;
  /** Where it is drawn. */
  readonly centre: Point;
}

export interface Moment {
  readonly time: number;
  readonly units: readonly Unit[];
}

/**
 * Each unit's events, less those that can never be in force. The rest rise in start time and
 * sequence together, so the one in force is the last that has begun.
 */
export class Timeline {
  readonly #byUnit = new Map<string, UnitEvent[]>();
  #moment?: Moment;
  #addedSinceSweep = 0;

  /** In any order, and any number of times. */
  add(event: UnitEvent): void {
    const events = this.#byUnit.get(event.unit) ?? [];
    this.#byUnit.set(event.unit, events);
    const begun = countBegun(events, event.startTime);
    const before = events[begun - 1];
    if (before && before.sequence >= event.sequence) return;
    const first = before?.startTime === event.startTime ? begun - 1 : begun;
    let end = begun;
    while ((events[end]?.sequence ?? Infinity) < event.sequence) end++;
    events.splice(first, end - first, event);
    this.#moment = undefined;
    this.#addedSinceSweep++;
  }

  /** Lets go of the events that are over by `time`, and of the units that left longest ago. */
  forgetBefore(time: number): void {
    if (this.#addedSinceSweep < EVENTS_PER_SWEEP) return;
    this.#addedSinceSweep = 0;
    const departures: UnitEvent[] = [];
    for (const events of this.#byUnit.values()) {
      events.splice(0, countBegun(events, time) - 1);
      const last = events.at(-1);
      if (last && !last.walk && last.startTime <= time) departures.push(last);
    }
    departures.sort((a, b) => b.startTime - a.startTime);
    for (const { unit } of departures.slice(KEPT_DEPARTURES)) this.#byUnit.delete(unit);
  }

  /** The same object for as long as nothing has changed. */
  at(time: number): Moment {
    if (this.#moment?.time === time) return this.#moment;
    const units: Unit[] = [];
    for (const [name, events] of this.#byUnit) {
      const event = events[countBegun(events, time) - 1];
      if (!event?.walk) continue;
      const { map, mapHash, walk } = event;
      const place = walk.at(time);
      const centre = { x: place.x / CELL_SIZE + 0.5, y: place.y / CELL_SIZE + 0.5 };
      units.push({ name, map, mapHash, walk, place, centre });
    }
    return (this.#moment = { time, units });
  }
}

function countBegun(events: readonly UnitEvent[], time: number): number {
  let count = events.length;
  while ((events[count - 1]?.startTime ?? -1) > time) count--;
  return count;
}
