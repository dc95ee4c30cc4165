import { fromBase64url, toBase64url } from "./base64.js";
import { type Cell, cellText, sameCell } from "./cell.js";
import { malformed, tooLarge } from "./error.js";
import { checkInt32, checkUint32 } from "./integers.js";
import { appendRun, cellAfter, countOf, directionOf, directionOfStep, runsOf } from "./runs.js";
import { Reader, unzigzag, Writer, zigzag } from "./wire.js";

const MAX_STEPS = 2 ** 26;

/** The fields of GridPath in path.proto. */
export interface PathFields {
  readonly start: Cell;
  /** One number per straight run: count << 3 | direction. */
  readonly moves?: readonly number[];
  /** dx, dy of each leg of an any-angle path. */
  readonly legs?: readonly number[];
  /** Checked if given, and otherwise worked out. */
  readonly goal?: Cell;
  /** Checked if given, and otherwise worked out. */
  readonly steps?: number;
}

/** Start + compressed moves + goal. Immutable, and always valid. */
export class GridPath implements PathFields {
  readonly start: Cell;
  readonly moves: readonly number[];
  readonly legs: readonly number[];
  readonly goal: Cell;
  readonly steps: number;

  constructor({ start, moves = [], legs = [], goal, steps }: PathFields) {
    if (steps !== undefined) checkSteps(steps);
    this.start = checkCell("start", start);
    this.moves = checkMoves(moves);
    this.legs = checkLegs(legs);
    if (moves.length > 0 && legs.length > 0) throw malformed("the path has both moves and legs");

    this.goal = this.start;
    this.steps = 0;
    for (const run of runsOf(this.start, this.moves, this.legs)) {
      if (run.dx === 0 && run.dy === 0) throw malformed("a leg is 0, 0");
      this.goal = checkCell("a cell of the path", cellAfter(run, run.count));
      this.steps += run.count;
    }
    if (steps !== undefined && steps !== this.steps) {
      throw malformed(`the path has ${this.steps} steps, but says ${steps}`);
    }
    if (goal && !sameCell(goal, this.goal)) {
      throw malformed(`the path ends at ${cellText(this.goal)}, but its goal is ${cellText(goal)}`);
    }
    checkSteps(this.steps);
  }

  static decode(bytes: Uint8Array): GridPath {
    const start = { x: 0, y: 0 };
    const goal = { x: 0, y: 0 };
    const moves: number[] = [];
    const legs: number[] = [];
    let steps = 0;
    const reader = new Reader(bytes);
    for (const field of reader.fields()) {
      if (field === 1) mergeCell(start, reader.delimited("start"));
      else if (field === 2) reader.repeated("moves", moves);
      else if (field === 3) mergeCell(goal, reader.delimited("goal"));
      else if (field === 4) steps = reader.uint32("steps");
      else if (field === 5) reader.repeated("legs", legs);
      else reader.skip();
    }
    return new GridPath({ start, moves, legs: legs.map(unzigzag), goal, steps });
  }

  /** Decodes base64url, padded or not. */
  static fromToken(token: string): GridPath {
    return GridPath.decode(fromBase64url(token));
  }

  /** The path through these cells, each of which is a neighbour of the one before. */
  static fromPoints(points: Iterable<Cell>): GridPath {
    const moves: number[] = [];
    let start: Cell | undefined;
    let last: Cell | undefined;
    let steps = 0;
    for (const point of points) {
      if (last) {
        const direction = directionOfStep(point.x - last.x, point.y - last.y);
        if (direction < 0) throw malformed(`${cellText(point)} is not next to ${cellText(last)}`);
        checkSteps(++steps);
        appendRun(moves, direction, 1);
      }
      last = checkCell("a point", point);
      start ??= last;
    }
    if (!start) throw malformed("a path needs at least one point");
    return new GridPath({ start, moves });
  }

  encode(): Uint8Array {
    return new Writer()
      .delimited(1, encodeCell(this.start))
      .packed(2, this.moves)
      .delimited(3, encodeCell(this.goal))
      .uint(4, this.steps)
      .packed(5, this.legs.map(zigzag))
      .finish();
  }

  toToken(): string {
    return toBase64url(this.encode());
  }

  /** The start, then the end of each step or leg, made one at a time. */
  *cells(): Generator<Cell, void> {
    yield this.start;
    for (const run of runsOf(this.start, this.moves, this.legs)) {
      for (let step = 1; step <= run.count; step++) yield cellAfter(run, step);
    }
  }
}

export function checkSteps(steps: number): void {
  if (steps > MAX_STEPS) throw tooLarge(`the path has ${steps} steps, and the limit is 2^26`);
}

function checkCell(name: string, { x, y }: Cell): Cell {
  return { x: checkInt32(`x of ${name}`, x), y: checkInt32(`y of ${name}`, y) };
}

export function checkMoves(moves: readonly number[]): number[] {
  let direction = -1;
  return Array.from(moves, (move, i) => {
    if (countOf(checkUint32("a move", move)) === 0) throw malformed(`run ${i} has no steps`);
    if (directionOf(move) === direction) {
      throw malformed(`run ${i} is in the direction of the one before`);
    }
    direction = directionOf(move);
    return move;
  });
}

function checkLegs(legs: readonly number[]): number[] {
  if (legs.length % 2 !== 0) throw malformed("the path ends with half a leg");
  return Array.from(legs, (delta) => checkInt32("a leg", delta));
}

function mergeCell(cell: { x: number; y: number }, bytes: Uint8Array): void {
  const reader = new Reader(bytes);
  for (const field of reader.fields()) {
    if (field === 1) cell.x = reader.sint32("a cell's x");
    else if (field === 2) cell.y = reader.sint32("a cell's y");
    else reader.skip();
  }
}

function encodeCell(cell: Cell): Uint8Array {
  return new Writer().sint32(1, cell.x).sint32(2, cell.y).finish();
}
