// A map as a table that octway loads, laid out as `octway map convert` does.

import { present } from "../base/text.js";
import { BLOCKED, FLOOR, type GridMap, valuesIn, WALL } from "../map/grid-map.js";
import type { Draft } from "./draft.js";
import { rowsOf } from "./map-file.js";

const quotedKeys = (options: string, table: string) =>
  `{"octway": "${options}", "tiles": ${table}}`;
const bareKeys = (options: string, table: string) => `{octway = "${options}", tiles = ${table}}`;

export const TABLE_FORMATS = {
  json: { opening: "", open: "[", close: "]", withOptions: quotedKeys },
  lua: { opening: "return ", open: "{", close: "}", withOptions: bareKeys },
  py: { opening: "tiles = ", open: "[", close: "]", withOptions: quotedKeys },
};

export type TableFormat = keyof typeof TABLE_FORMATS;

/** A bare table has no options, and so holds only floor and wall. */
export function tableOf(map: GridMap, format: TableFormat, bare: boolean): string {
  const { opening, open, close, withOptions } = TABLE_FORMATS[format];
  const blocks = (tile: number) => map.terrains.get(tile)?.cost === BLOCKED;
  const used = valuesIn(map.cells);
  const cells = bare ? map.cells.map((tile) => (blocks(tile) ? WALL : FLOOR)) : map.cells;
  const rows = rowsOf(cells, map.width).map((row) => `  ${open}${row}${close}`);
  const table = `${open}\n${rows.join(",\n")}\n${close}`;
  const options = bare ? "" : optionsOf(map, used);
  return `${opening}${options ? withOptions(options, table) : table}\n`;
}

/** What the draft has and a table cannot hold. */
export function lossesOf({ map, file }: Draft, bare: boolean): string[] {
  const { head } = file;
  const used = valuesIn(map.cells);
  const costOf = (tile: number) => map.terrains.get(tile)?.cost;
  return present([
    bare && optionsOf(map, used) !== "" && "terrain, grid and scale",
    (costOf(FLOOR) !== 1 || costOf(WALL) !== BLOCKED) && "costs of floor and wall",
    head.terrain.some(({ name, value }) => name && name !== String(value)) && "terrain names",
    head.terrain.some(({ value = 0 }) => value > WALL && !used.includes(value)) && "unused brushes",
    file.barriers.some(Boolean) && "barriers",
    head.areas.length > 0 && "areas",
    head.warps.length > 0 && "links",
    [head.origin_x, head.origin_y, head.placement].some(Boolean) && "place in the world",
    map.isometric && "isometric shape",
  ]);
}

function optionsOf(
  { terrains, tiling, yUp, diagonalCost, tileWidth, tileHeight }: GridMap,
  used: number[],
): string {
  const costs = [...terrains.values()]
    .filter(({ value }) => value > WALL && used.includes(value))
    .map(({ value, cost }) => `${value}:${cost === BLOCKED ? "blocked" : cost}`);
  const options = [
    costs.length > 0 && `cost=${costs.join()}`,
    tiling.hexagons && `grid=${tiling.name}`,
    yUp && "y=up",
    diagonalCost !== Math.SQRT2 && `diagonal=${diagonalCost}`,
    (tileWidth !== 1 || tileHeight !== 1) && `tile_size=${tileWidth}x${tileHeight}`,
  ];
  return options.filter(Boolean).join(" ");
}
