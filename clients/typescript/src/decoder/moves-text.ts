// Moves as people read them, such as E1,NE6. N is up in the picture, so it depends on the y axis.

import { malformed } from "./error.js";
import { checkMoves, checkSteps } from "./path.js";
import { appendRun, countOf, directionOf } from "./runs.js";

/** The part of a MapInfo that says which way north is. */
export interface MapAxis {
  /** Row 0 is drawn at the bottom. */
  readonly yUp?: boolean;
}

const COMPASS_Y_DOWN = ["E", "SE", "S", "SW", "W", "NW", "N", "NE"];
const COMPASS_Y_UP = ["E", "NE", "N", "NW", "W", "SW", "S", "SE"];

/** The name of each direction, by its number. */
export function compassOf(yUp = false): readonly string[] {
  return yUp ? COMPASS_Y_UP : COMPASS_Y_DOWN;
}

export function formatMoves(moves: readonly number[], { yUp }: MapAxis = {}): string {
  const compass = compassOf(yUp);
  return checkMoves(moves)
    .map((move) => `${compass[directionOf(move)] ?? ""}${countOf(move)}`)
    .join();
}

/** Takes either case, and commas, semicolons or spaces between moves. A count is 1 unless given. */
export function parseMoves(text: string, { yUp }: MapAxis = {}): number[] {
  const moves: number[] = [];
  let steps = 0;
  // Not \s, which takes more than ASCII.
  for (const [word] of text.matchAll(/[^,; \t-\r]+/g)) {
    const [, letters = "", digits = "1"] = /^([A-Za-z]{1,2})([0-9]+)?$/.exec(word) ?? [];
    const direction = compassOf(yUp).indexOf(letters.toUpperCase());
    const count = Number(digits);
    if (direction < 0 || count === 0) {
      const quoted = JSON.stringify(word.slice(0, 32));
      throw malformed(`${quoted} is not a compass direction and a count from 1, such as NE3`);
    }
    steps += count;
    checkSteps(steps);
    appendRun(moves, direction, count);
  }
  return moves;
}
