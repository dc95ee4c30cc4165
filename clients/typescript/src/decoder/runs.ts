// Moves and legs in one form, so that the rest of the decoder need not tell them apart.

import type { Cell } from "./cell.js";

/** `count` equal steps from a cell. A leg is a run of one long step. */
export interface Run {
  readonly from: Cell;
  readonly dx: number;
  readonly dy: number;
  readonly count: number;
}

const DX = [1, 1, 0, -1, -1, -1, 0, 1];
const DY = [0, 1, 1, 1, 0, -1, -1, -1];

export function countOf(move: number): number {
  return move >>> 3;
}

export function directionOf(move: number): number {
  return move & 7;
}

/** -1 if it is not a step to a neighbour. */
export function directionOfStep(dx: number, dy: number): number {
  return DX.findIndex((_, direction) => DX[direction] === dx && DY[direction] === dy);
}

export function cellAfter(run: Run, steps: number): Cell {
  return { x: run.from.x + run.dx * steps, y: run.from.y + run.dy * steps };
}

export function* runsOf(
  start: Cell,
  moves: readonly number[],
  legs: readonly number[],
): Generator<Run> {
  let from = start;
  const advance = (dx = 0, dy = 0, count = 1): Run => {
    const run = { from, dx, dy, count };
    from = cellAfter(run, count);
    return run;
  };
  for (const move of moves) {
    yield advance(DX[directionOf(move)], DY[directionOf(move)], countOf(move));
  }
  for (let i = 0; i < legs.length; i += 2) yield advance(legs[i], legs[i + 1]);
}

/** `moves` with one step of `run` before them. */
export function prependStep(run: Run, moves: readonly number[]): number[] {
  const direction = directionOfStep(run.dx, run.dy);
  const [first, ...rest] = moves;
  const oneStep = 1 << 3;
  return first !== undefined && directionOf(first) === direction
    ? [first + oneStep, ...rest]
    : [oneStep | direction, ...moves];
}

/** Adds `count` steps to a neighbour at the end of `moves`. */
export function appendSteps(moves: number[], dx: number, dy: number, count: number): void {
  appendRun(moves, directionOfStep(dx, dy), count);
}

export function appendRun(moves: number[], direction: number, count: number): void {
  const last = moves.at(-1);
  if (last !== undefined && directionOf(last) === direction) {
    moves[moves.length - 1] = last + (count << 3);
  } else {
    moves.push((count << 3) | direction);
  }
}
