// All that a shared address holds.

import { type Cell, cellText } from "../base/decoder.js";
import {
  choiceField,
  type Field,
  flagField,
  listField,
  numberField,
  parseFragment,
  parseNumbers,
  textField,
  wholeField,
} from "../base/fragment.js";
import { decimal } from "../base/text.js";
import type { View } from "../canvas/viewport.js";
import { BLOCKED, type GridMap, MAX_SIDE, tileOf } from "../map/grid-map.js";
import type { Patch } from "../server/messages.js";

/** The agent's own cost for a tile. */
export interface Meaning {
  readonly value: number;
  readonly cost: number;
}

function parseCoordinates(text: string, count: number): number[] | undefined {
  const numbers = parseNumbers(text, count);
  return numbers?.every((n) => Number.isInteger(n) && n >= 0 && n <= MAX_SIDE)
    ? numbers
    : undefined;
}

const tileField = wholeField(0, 0, 255);
export const costField = numberField(1, 0.01, 1000);

export const cellField: Field<Cell> = {
  expected: "A cell, such as 3,4",
  // Off every map, so that the session chooses a cell.
  fallback: { x: -1, y: -1 },
  read(text) {
    const [x, y] = parseCoordinates(text, 2) ?? [];
    return x === undefined || y === undefined ? undefined : { x, y };
  },
  write: cellText,
};

const patchesField = listField<Patch>({
  read(text) {
    const [x = 0, y = 0, width, height, tile = 0] = parseCoordinates(text, 5) ?? [];
    return width && height && tile <= 255 ? { x, y, width, height, tile } : undefined;
  },
  write: ({ x, y, width, height, tile }) => [x, y, width, height, tile].join(),
});

const meaningsField = listField<Meaning>({
  read(text) {
    const [valueText = "", costText = ""] = text.split(":");
    const value = tileField.read(valueText);
    const cost = costText === "blocked" ? BLOCKED : costField.read(costText);
    return value === undefined || cost === undefined ? undefined : { value, cost };
  },
  write: ({ value, cost }) => `${value}:${cost === BLOCKED ? "blocked" : cost}`,
});

/** With no view, the map is fitted to the window. */
export const viewField: Field<View | null> = {
  fallback: null,
  read(text) {
    const [x = 0, y = 0, scale = 0] = parseNumbers(text, 3) ?? [];
    return scale > 0 ? { x, y, scale } : undefined;
  },
  write: (view) => (view ? [decimal(view.x), decimal(view.y), decimal(view.scale, 3)].join() : ""),
};

/** 0, or no text, stands for the map's own cost. */
const diagonalField: Field<number> = {
  fallback: 0,
  expected: "From 1 to 2",
  read: (text) => (text ? numberField(0, 1, 2).read(text) : 0),
  write: (cost) => (cost ? String(cost) : ""),
};

export const FIELDS = {
  map: textField,
  /** The map on show is the one that is being edited. */
  draft: flagField(),
  mode: choiceField("path", "range", "flow", "view", "travel", "group", "paste", "edit"),
  start: cellField,
  goal: cellField,
  patches: patchesField,
  units: listField(cellField),
  movement: choiceField("eight_way", "four_way", "any_angle"),
  corners: choiceField("both_free", "one_free", "ignore"),
  size: wholeField(1, 1, 64),
  diagonal: diagonalField,
  tiles: meaningsField,
  range: wholeField(0, 0, 1000),
  minRange: wholeField(0, 0, 1000),
  metric: choiceField("chebyshev", "manhattan", "euclidean"),
  sight: flagField(),
  nearest: flagField(),
  budget: numberField(6, 0, 500),
  flow: numberField(40, 0, 500),
  radius: wholeField(8, 0, 1000),
  fromMap: textField,
  from: cellField,
  toMap: textField,
  to: cellField,
  speed: wholeField(5, 1, 60),
  pasted: textField,
  view: viewField,
};

export type Settings = {
  readonly [Name in keyof typeof FIELDS]: (typeof FIELDS)[Name]["fallback"];
};

export const DEFAULTS = parseFragment<Settings>(FIELDS, "");

/** The settings that mean nothing on another map. */
export type Placed = Pick<Settings, "start" | "goal" | "patches" | "units" | "tiles" | "view">;

export function placedPart({ start, goal, patches, units, tiles, view }: Placed): Placed {
  return { start, goal, patches, units, tiles, view };
}

/** What a tile costs, by the first of these meanings that has it, or else by the map's. */
export function costOf(map: GridMap, meanings: readonly Meaning[], tile: number): number {
  return (meanings.find(({ value }) => value === tile) ?? map.terrains.get(tile))?.cost ?? BLOCKED;
}

export function agentOf({ movement, corners, size, diagonal, tiles }: Settings) {
  return {
    movement: `MOVEMENT_${movement.toUpperCase()}`,
    corners: `CORNERS_${corners.toUpperCase()}`,
    size,
    diagonalCost: diagonal,
    tiles: tiles.map(tileOf),
  };
}

export function metricOf({ metric }: Settings): string {
  return `METRIC_${metric.toUpperCase()}`;
}

export function goalOf(settings: Settings, cell: Cell) {
  const { range, minRange, sight } = settings;
  return { ...cell, range, minRange, metric: metricOf(settings), lineOfSight: sight };
}
