import type { UnitEvent } from "./events.js";

type Mark = Pick<UnitEvent, "sequence" | "startTime">;

/** Events of one unit whose sequence numbers follow on. */
interface Run {
  first: Mark;
  last: Mark;
}

/** The events on either side of some missing sequence numbers. */
export interface Gap {
  readonly before: Mark;
  readonly after: Mark;
}

/** The sequence numbers seen of each unit. It may begin at any, as a recording may begin late. */
export class Sequences {
  readonly #runs = new Map<string, Run[]>();
  readonly #broken = new Set<string>();

  get unitsWithGaps(): ReadonlySet<string> {
    return this.#broken;
  }

  /** In any order, and any number of times. */
  add({ unit, sequence, startTime }: UnitEvent): void {
    const runs = this.#runs.get(unit) ?? [];
    this.#runs.set(unit, runs);
    let place = runs.length;
    while ((runs[place - 1]?.first.sequence ?? -1) > sequence) place--;
    const [before, after] = [runs[place - 1], runs[place]];
    if (before && before.last.sequence >= sequence) return;

    const mark = { sequence, startTime };
    const run = before?.last.sequence === sequence - 1 ? before : { first: mark, last: mark };
    run.last = mark;
    if (after?.first.sequence === sequence + 1) {
      run.last = after.last;
      runs.splice(place, 1);
    }
    if (run !== before) runs.splice(place, 0, run);

    if (runs.length > 1) this.#broken.add(unit);
    else this.#broken.delete(unit);
  }

  /** In order of sequence. */
  gapsOf(unit: string): Gap[] {
    const runs = this.#runs.get(unit) ?? [];
    return runs.flatMap(({ last }, i) => {
      const next = runs[i + 1];
      return next ? { before: last, after: next.first } : [];
    });
  }
}
