// Paths as text, such as E1,NE6. N is up in the picture, so it depends on the y axis.

import {
  type Cell,
  cellAfter,
  countOf,
  directionOf,
  type GridPath,
  runsOf,
} from "../base/decoder.js";

/** By direction number, where y points down. */
const COMPASS = ["E", "SE", "S", "SW", "W", "NW", "N", "NE"];

export function compassOf(yUp: boolean): string[] {
  return yUp ? COMPASS.map((_, direction) => COMPASS.at(-direction) ?? "") : COMPASS;
}

export function movesText(path: GridPath, yUp: boolean): string {
  if (path.legs.length > 0) {
    const signed = (delta: number) => (delta < 0 ? String(delta) : `+${delta}`);
    return Array.from(runsOf(path.start, [], path.legs), ({ dx, dy }) =>
      [dx, dy].map(signed).join(),
    ).join(";");
  }
  const compass = compassOf(yUp);
  return path.moves.map((move) => `${compass[directionOf(move)] ?? ""}${countOf(move)}`).join();
}

/** The two ends and each turn. */
export function cornersOf({ start, moves, legs }: GridPath): Cell[] {
  return [start, ...Array.from(runsOf(start, moves, legs), (run) => cellAfter(run, run.count))];
}
