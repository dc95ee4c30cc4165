// Paths as text, such as E1,NE6, and as corners.

import { type Cell, cellAfter, formatMoves, type GridPath, runsOf } from "../base/decoder.js";

export function movesText(path: GridPath, yUp: boolean): string {
  if (path.legs.length > 0) {
    const signed = (delta: number) => (delta < 0 ? String(delta) : `+${delta}`);
    return Array.from(runsOf(path.start, [], path.legs), ({ dx, dy }) =>
      [dx, dy].map(signed).join(),
    ).join(";");
  }
  return formatMoves(path.moves, { yUp });
}

/** The two ends and each turn. */
export function cornersOf({ start, moves, legs }: GridPath): Cell[] {
  return [start, ...Array.from(runsOf(start, moves, legs), (run) => cellAfter(run, run.count))];
}
