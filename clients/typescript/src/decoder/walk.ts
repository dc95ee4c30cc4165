import {
  type Cell,
  CELL_SIZE,
  cellText,
  cellUnder,
  centreOf,
  type Position,
  sameCell,
} from "./cell.js";
import { invalid, malformed, tooLarge } from "./error.js";
import { checkRange, checkSafe, checkUint32, MAX_UINT32 } from "./integers.js";
import { GridPath, type PathFields } from "./path.js";
import { prependStep } from "./runs.js";
import { checkTime, itemInForce } from "./time.js";
import { Track } from "./track.js";
import { Reader, Writer } from "./wire.js";

/** The fields of Walk in path.proto. A number that is left out is 0. */
export interface WalkFields {
  readonly path: PathFields;
  readonly sequence?: number;
  readonly startTime?: number;
  /** The distance already covered at `startTime`. */
  readonly offset?: number;
  /** Millionths of a cell per unit of time. 0: paused. */
  readonly speed?: number;
  /** The length of a diagonal step. 0: 1414214. */
  readonly diagonal?: number;
  readonly leadX?: number;
  readonly leadY?: number;
}

/** Where a unit is at one time. */
export interface Place extends Position {
  readonly distance: number;
  /** The steps or legs that it has finished. */
  readonly steps: number;
  /** The cell under it. */
  readonly cell: Cell;
  /** The cell at the end of its segment. */
  readonly next: Cell;
  readonly arrived: boolean;
}

/** A path in time. Immutable and always valid: each change returns a new walk. */
export class Walk implements WalkFields {
  readonly path: GridPath;
  readonly sequence: number;
  readonly startTime: number;
  readonly offset: number;
  readonly speed: number;
  readonly diagonal: number;
  readonly leadX: number;
  readonly leadY: number;
  readonly #track: Track;

  constructor({ path, ...fields }: WalkFields) {
    // Plain JavaScript can pass the path of a route that was not found.
    if (!(path as PathFields | undefined)) throw malformed("the walk has no path");
    this.path = path instanceof GridPath ? path : new GridPath(path);
    this.sequence = checkUint32("sequence", fields.sequence ?? 0);
    this.speed = checkUint32("speed", fields.speed ?? 0);
    this.diagonal = checkDiagonal(fields.diagonal ?? 0);
    this.leadX = checkRange("leadX", fields.leadX ?? 0, -CELL_SIZE, CELL_SIZE);
    this.leadY = checkRange("leadY", fields.leadY ?? 0, -CELL_SIZE, CELL_SIZE);
    this.startTime = checkTime(checkSafe("startTime", fields.startTime ?? 0));
    this.offset = checkRange("offset", checkSafe("offset", fields.offset ?? 0), 0, 2 ** 53 - 1);
    const lead = { x: this.leadX, y: this.leadY };
    this.#track = new Track(this.path, lead, this.diagonal);
  }

  static decode(bytes: Uint8Array): Walk {
    let path: Uint8Array | undefined;
    const fields: Partial<Record<Exclude<keyof WalkFields, "path">, number>> = {};
    const reader = new Reader(bytes);
    for (const field of reader.fields()) {
      if (field === 1 && path) throw malformed("the walk has two paths");
      else if (field === 1) path = reader.delimited("path");
      else if (field === 2) fields.sequence = reader.uint32("sequence");
      else if (field === 3) fields.startTime = reader.uint64("startTime");
      else if (field === 4) fields.offset = reader.uint64("offset");
      else if (field === 5) fields.speed = reader.uint32("speed");
      else if (field === 6) fields.diagonal = reader.uint32("diagonal");
      else if (field === 7) fields.leadX = reader.sint32("leadX");
      else if (field === 8) fields.leadY = reader.sint32("leadY");
      else reader.skip();
    }
    if (!path) throw malformed("the walk has no path");
    return new Walk({ ...fields, path: GridPath.decode(path) });
  }

  encode(): Uint8Array {
    return new Writer()
      .delimited(1, this.path.encode())
      .uint(2, this.sequence)
      .uint(3, this.startTime)
      .uint(4, this.offset)
      .uint(5, this.speed)
      .uint(6, this.diagonal)
      .sint32(7, this.leadX)
      .sint32(8, this.leadY)
      .finish();
  }

  get length(): number {
    return this.#track.length;
  }

  /** Undefined if the unit never arrives. */
  get arrivalTime(): number | undefined {
    if (this.offset >= this.length) return this.startTime;
    const time = this.startTime + Math.ceil((this.length - this.offset) / this.speed);
    return Number.isSafeInteger(time) ? time : undefined;
  }

  at(time: number): Place {
    const distance = this.#distanceAt(time);
    const { position, steps, next } = this.#track.locate(distance);
    const arrived = distance === this.length;
    const { x, y } = position;
    return { x, y, distance, steps, cell: cellUnder(position), next, arrived };
  }

  /** Where a path must start, to be spliced in at `time`. */
  joinCell(time: number): Cell {
    return this.#track.joinCell(this.#track.locate(this.#distanceAt(time)));
  }

  /** Also resumes a paused walk. */
  withSpeed(time: number, speed: number): Walk {
    return this.#change(time, { speed, offset: this.#distanceAt(time) });
  }

  pause(time: number): Walk {
    return this.withSpeed(time, 0);
  }

  /** Comes to rest on the join cell. */
  stop(time: number): Walk {
    return this.splice(time, new GridPath({ start: this.joinCell(time) }));
  }

  /** Follows `path`, which must start at `joinCell(time)`. */
  splice(time: number, path: GridPath): Walk {
    const spot = this.#track.locate(this.#distanceAt(time));
    const join = this.#track.joinCell(spot);
    if (!sameCell(path.start, join)) {
      const message = `the path starts at ${cellText(path.start)}, not at the join cell`;
      throw invalid(`${message} ${cellText(join)}`);
    }
    const { position, segment } = spot;
    if (segment && segment.along > 0 && this.path.legs.length === 0 && path.legs.length === 0) {
      const joined = { start: segment.from, moves: prependStep(segment.run, path.moves) };
      return this.#change(time, { path: joined, offset: segment.along, leadX: 0, leadY: 0 });
    }
    const { x, y } = centreOf(join);
    return this.#change(time, { path, offset: 0, leadX: position.x - x, leadY: position.y - y });
  }

  /** For a change that must outrank a walk that was sent ahead. */
  withSequence(sequence: number): Walk {
    return altered(this, { sequence });
  }

  #distanceAt(time: number): number {
    // A sum that is too big to be exact is past the length anyway.
    const elapsed = Math.max(0, checkTime(time) - this.startTime);
    return Math.min(this.offset + elapsed * this.speed, this.length);
  }

  #change(time: number, changes: Partial<WalkFields>): Walk {
    if (this.sequence === MAX_UINT32) throw tooLarge("the walk's sequence is the last, 2^32 - 1");
    const startTime = Math.max(time, this.startTime);
    return altered(this, { ...changes, startTime, sequence: this.sequence + 1 });
  }
}

export function altered(walk: WalkFields, changes: Partial<WalkFields>): Walk {
  return new Walk({ ...walk, ...changes });
}

export function checkDiagonal(diagonal: number): number {
  return diagonal === 0 ? 0 : checkRange("diagonal", diagonal, CELL_SIZE, 2 * CELL_SIZE);
}

/** The walk that places a unit at `time`, if any has begun. */
export function inForce(walks: Iterable<Walk>, time: number): Walk | undefined {
  return itemInForce(walks, time, (walk) => walk);
}
