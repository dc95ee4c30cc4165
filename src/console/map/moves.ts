// Paths as text, such as E1,NE6. N is up in the picture, so it depends on the y axis.

import {
  type Cell,
  cellAfter,
  cellText,
  countOf,
  directionOf,
  directionOfStep,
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

export function parseMoves(text: string, yUp: boolean): number[] {
  const compass = compassOf(yUp);
  const moves: number[] = [];
  for (const word of text.match(/[^\s,;]+/g) ?? []) {
    const [, letters = "", digits = "1"] = /^([a-z]+)(\d{1,8})?$/i.exec(word) ?? [];
    const direction = compass.indexOf(letters.toUpperCase());
    if (direction < 0 || Number(digits) === 0)
      throw new Error(`“${word}” is not a move such as NE3`);
    appendRun(moves, direction, Number(digits));
  }
  return moves;
}

export function movesThrough(points: readonly Cell[]): number[] {
  const moves: number[] = [];
  points.reduce((from, to, step) => {
    const direction = directionOfStep(to.x - from.x, to.y - from.y);
    if (direction < 0) {
      throw new Error(
        `step ${step} goes from ${cellText(from)} to ${cellText(to)}, which is not beside it`,
      );
    }
    appendRun(moves, direction, 1);
    return to;
  });
  return moves;
}

function appendRun(moves: number[], direction: number, count: number): void {
  const last = moves.at(-1);
  if (last !== undefined && last % 8 === direction) moves[moves.length - 1] = last + count * 8;
  else moves.push(count * 8 + direction);
}

/** The two ends and each turn. */
export function cornersOf({ start, moves, legs }: GridPath): Cell[] {
  return [start, ...Array.from(runsOf(start, moves, legs), (run) => cellAfter(run, run.count))];
}
