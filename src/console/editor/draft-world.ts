import { toBase64 } from "../base/decoder.js";
import type { Draft } from "./draft.js";
import { type GridMap, tileOf } from "../map/grid-map.js";
import type { InfoReply, MapData, Patch, World } from "../server/messages.js";

/** How a draft travels in a request with the other fields `rest`: whole if it fits, or as patches. */
export function draftWorld(
  draft: Draft,
  doors: readonly Patch[],
  rest: object,
  info: InfoReply,
): World {
  const limit = (name: string) =>
    Number(info.limits?.find((each) => each.name === name)?.value ?? Infinity);
  const mostBytes = limit("small_frame_bytes");
  const fits = (world: World) => JSON.stringify({ world, ...rest }).length <= mostBytes;

  const { map } = draft;
  if ((map.cells.length * 4) / 3 < mostBytes) {
    const whole = { data: dataOf(map), patches: doors };
    if (fits(whole)) return whole;
  }
  const patches = draft.patches()?.concat(doors);
  const edited = { mapHash: map.hash, patches };
  if (patches && patches.length <= limit("patches") && fits(edited)) return edited;
  throw new Error(
    `This map is too big to try paths on: ${patches ? "its changes do" : "it does"} not fit in a request ` +
      `of ${mostBytes} bytes (small_frame_bytes). You can still paint it, download it and serve the file.`,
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
    barriers: barriers && toBase64(barriers),
    grid: tiling.grid,
  };
}
