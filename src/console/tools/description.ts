// Reads a token or a description, and holds each part of it against the rest.

import { type Cell, cellAfter, cellText, GridPath, runsOf, sameCell, Walk } from "../base/decoder.js";
import { contains } from "../base/geometry.js";
import { cornersOf, movesThrough, parseMoves } from "../map/moves.js";
import { messageOf } from "../base/text.js";
import { type Tiling, TILINGS } from "../map/tiling.js";

type Section = Partial<Record<string, unknown>>;
type Reader<Value> = (value: unknown, name: string) => Value;

export interface Pasted {
  readonly path: GridPath;
  readonly mapName?: string;
}

export function readPasted(text: string): Pasted {
  if (!text) throw new Error("there is nothing to read");
  if (!/^[{[]/.test(text)) return { path: GridPath.fromToken(text) };
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not valid JSON: ${messageOf(error)}`);
  }
  return readDescription(section(json, "a description"));
}

function readDescription(root: Section): Pasted {
  const get = <Value>(name: string, read: Reader<Value>): Value | undefined => {
    const [outer = "", inner] = name.split(".");
    const value = inner ? section(root[outer] ?? {}, outer)[inner] : root[outer];
    return value === undefined || value === null ? undefined : read(value, name);
  };

  const version = get("meta.version", whole) ?? 1;
  if (version !== 1 && version !== 2)
    throw new Error(`meta.version is ${version}, and only 1 and 2 can be read`);
  const tilingName = get("grid.tiling", text) ?? "square";
  const tiling = TILINGS.find(({ name }) => name === tilingName);
  if (!tiling) throw new Error('grid.tiling must be a grid, such as "hex-odd-rows"');
  const yAxis = get("grid.y_axis", text);
  if (yAxis !== undefined && yAxis !== "up" && yAxis !== "down")
    throw new Error('grid.y_axis must be "up" or "down"');

  const points = get("path.points", cells);
  const moves = get("path.moves", text);
  const legs = get("path.legs", cells);
  const start = get("start", cell) ?? points?.[0];
  if (!start || (!points && !legs && moves === undefined)) {
    throw new Error("it needs path.points, or start with path.moves or path.legs");
  }
  if (points?.length === 0) throw new Error("path.points is empty");
  const fromPoints = points && !legs ? movesThrough(points) : undefined;
  const path = new GridPath({
    start,
    moves: moves === undefined ? fromPoints : parseMoves(moves, yAxis !== "down"),
    legs: legs?.flatMap(({ x, y }) => [x, y]),
  });

  const axisHint =
    yAxis === undefined && /[ns]/i.test(moves ?? "") ? " (with no grid.y_axis, N is +y)" : "";
  if (points) checkPoints(path, points, axisHint);
  const goal = get("goal", cell);
  if (goal && !sameCell(goal, path.goal)) {
    throw new Error(
      `the path ends at ${cellText(path.goal)}, but goal is ${cellText(goal)}${axisHint}`,
    );
  }
  const count = get("path.point_count", whole) ?? path.steps + 1;
  if (count !== path.steps + 1)
    throw new Error(`path.point_count is ${count}, but the path has ${path.steps + 1}`);

  const [width, height] = [get("grid.cols", whole), get("grid.rows", whole)];
  const grid = { x: 0, y: 0, width: width ?? 1, height: height ?? 1 };
  const outside = cornersOf(path).find(
    ({ x, y }) => !contains(grid, { x: width ? x : 0, y: height ? y : 0 }),
  );
  if (outside) throw new Error(`${cellText(outside)} is off the description's own grid${axisHint}`);

  if (tiling.hexagons) checkSides(path, tiling);

  if (root.walk) {
    const lead = get("walk.lead", cell);
    // The constructor refuses a walk that no client could play.
    new Walk({
      path,
      sequence: get("walk.sequence", whole),
      startTime: get("walk.start_time", whole),
      offset: get("walk.offset", whole),
      speed: get("walk.speed", whole),
      diagonal: get("walk.diagonal", whole),
      leadX: lead?.x,
      leadY: lead?.y,
    });
  }
  return { path, mapName: get("map.name", text) };
}

function checkPoints(path: GridPath, points: Cell[], axisHint: string): void {
  let step = 0;
  for (const reached of path.cells()) {
    const listed = points[step];
    if (!listed) break;
    if (!sameCell(listed, reached)) {
      const place = step === 0 ? "start is" : `step ${step} leads to`;
      throw new Error(
        `${place} ${cellText(reached)}, but path.points has ${cellText(listed)}${axisHint}`,
      );
    }
    step++;
  }
  if (points.length !== path.steps + 1) {
    throw new Error(`path.points has ${points.length} cells, but the steps make ${path.steps + 1}`);
  }
}

function checkSides({ start, moves, legs }: GridPath, tiling: Tiling): void {
  if (legs.length > 0) throw new Error("a path on hexagons has no legs");
  for (const run of runsOf(start, moves, legs)) {
    // Rows and columns alternate, so a run's first two steps stand for it all.
    for (let step = 0; step < Math.min(run.count, 2); step++) {
      const [from, to] = [cellAfter(run, step), cellAfter(run, step + 1)];
      if (!tiling.sidesOf(from).some(({ neighbour }) => sameCell(neighbour, to)))
        throw new Error(`the hexagons ${cellText(from)} and ${cellText(to)} share no side`);
    }
  }
}

function section(value: unknown, name: string): Section {
  if (typeof value !== "object" || !value || Array.isArray(value))
    throw new Error(`${name} must be an object`);
  return value;
}

function text(value: unknown, name: string): string {
  if (typeof value !== "string") throw new Error(`${name} must be text`);
  return value;
}

function whole(value: unknown, name: string): number {
  if (typeof value !== "number" || !Number.isInteger(value))
    throw new Error(`${name} must be a whole number`);
  return value;
}

function cell(value: unknown, name: string): Cell {
  if (!Array.isArray(value) || value.length !== 2) throw new Error(`${name} must be [x, y]`);
  return { x: whole(value[0], `x of ${name}`), y: whole(value[1], `y of ${name}`) };
}

function cells(value: unknown, name: string): Cell[] {
  if (!Array.isArray(value)) throw new Error(`${name} must be a list`);
  return value.map((item, i) => cell(item, `${name}[${i}]`));
}
