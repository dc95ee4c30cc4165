import { toBase64 } from "../base/decoder.js";
import { type GridMap, tileOf } from "../map/grid-map.js";
import type { Catalog } from "../server/catalog.js";
import type { Barrier, MapData, Patch, World } from "../server/messages.js";
import type { Draft } from "./draft.js";

/** How a draft travels in a request with the other fields `rest`: whole if it fits, or else as
 * changes to the map that it was copied from. */
export function draftWorld(
  { map, source }: Draft,
  doors: readonly Patch[],
  rest: object,
  catalog: Catalog,
): World {
  const mostBytes = catalog.limit("small_frame_bytes");
  const fits = (world: World) => JSON.stringify({ world, ...rest }).length <= mostBytes;
  if ((map.cells.length * 4) / 3 < mostBytes) {
    const whole = { data: dataOf(map), patches: doors };
    if (fits(whole)) return whole;
  }
  const canPatch = source && hasSameMeanings(map, source);
  if (canPatch) {
    const patches = [...patchesBetween(source, map), ...doors];
    const barriers = barriersBetween(source, map);
    const edited = { mapHash: source.hash, patches, barriers };
    const isWithinLimits =
      patches.length <= catalog.limit("patches") && barriers.length <= catalog.limit("barriers");
    if (isWithinLimits && fits(edited)) return edited;
  }
  throw new Error(
    `This map is too big to try paths on: ${canPatch ? "its changes do" : "it does"} not fit in a request ` +
      `of ${mostBytes} bytes (small_frame_bytes). You can still edit it, download it and serve the file.`,
  );
}

function dataOf(map: GridMap): MapData {
  const { width, height, cells, terrains, diagonalCost, barriers, tiling } = map;
  return {
    width,
    height,
    cells: toBase64(cells),
    tiles: [...terrains.values()].map(tileOf),
    diagonalCost,
    barriers: barriers?.some(Boolean) ? toBase64(barriers) : undefined,
    grid: tiling.grid,
  };
}

function hasSameMeanings(map: GridMap, source: GridMap): boolean {
  return (
    map.diagonalCost === source.diagonalCost &&
    [...map.terrains.values()].every(({ value, cost }) => source.terrains.get(value)?.cost === cost)
  );
}

/** One for each run of changed cells in a row. */
function patchesBetween({ cells: original }: GridMap, { cells, width, height }: GridMap): Patch[] {
  const patches: Patch[] = [];
  for (let y = 0; y < height; y++) {
    const row = y * width;
    for (let x = 0; x < width; x++) {
      const tile = cells[row + x] ?? 0;
      if (tile === original[row + x]) continue;
      const first = x;
      while (x + 1 < width && cells[row + x + 1] === tile) x++;
      patches.push({ x: first, y, width: x - first + 1, height: 1, tile });
    }
  }
  return patches;
}

function barriersBetween({ barriers: original }: GridMap, map: GridMap): Barrier[] {
  const { barriers = [], width } = map;
  const changes: Barrier[] = [];
  for (let i = 0; i < barriers.length; i++) {
    const directions = barriers[i] ?? 0;
    if (directions !== (original?.[i] ?? 0))
      changes.push({ x: i % width, y: Math.floor(i / width), directions });
  }
  return changes;
}
