// What a drag draws on a draft.

import type { Cell } from "../base/decoder.js";
import {
  between,
  cellsIn,
  contains,
  distance,
  enclose,
  overlap,
  type Point,
  type Rect,
  spanning,
  square,
} from "../base/geometry.js";
import type { Drag, Spot } from "../canvas/gestures.js";
import { barredFrom, type GridMap } from "../map/grid-map.js";
import { centreOf, type Side } from "../map/tiling.js";
import type { Draft } from "./draft.js";

/** How near the middle of a side a drag must pass to take it in. A press takes the nearest. */
const SIDE_REACH = 0.25;

export type Fence = "wall" | "one-way" | "open";
/** Hears of each change, with the cells to redraw. */
export type Changed = (cells?: Rect) => void;

export function brushAt({ x, y }: Cell, size: number): Rect {
  const reach = Math.floor((size - 1) / 2);
  return square({ x: x - reach, y: y - reach }, size);
}

/** Calls `draw` for the press and then for each move, from the spot before. */
function stroke(
  draft: Draft,
  pressed: Spot,
  changed: Changed,
  draw: (from: Spot, to: Spot) => Rect | undefined,
): Drag {
  let last = pressed;
  const move = (to: Spot): void => {
    const cells = draw(last, to);
    last = to;
    if (cells) changed(cells);
  };
  move(pressed);
  const end = (): void => {
    draft.endStroke();
    changed();
  };
  return { move, end, cancel: () => changed(draft.cancelStroke()) };
}

export function paintTiles(
  draft: Draft,
  pressed: Spot,
  changed: Changed,
  tile: number,
  size: number,
): Drag {
  return stroke(draft, pressed, changed, ({ cell: from }, { cell: to }) => {
    let painted: Rect | undefined;
    const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
    for (let i = 0; i <= steps; i++) {
      const { x, y } = between(from, to, i / steps);
      const brush = brushAt({ x: Math.round(x), y: Math.round(y) }, size);
      for (const cell of cellsIn(overlap(brush, draft.map))) {
        if (draft.file.cells[cell.y * draft.file.width + cell.x] === tile) continue;
        draft.write(draft.file.cells, cell, tile);
        painted = enclose(painted, square(cell));
      }
    }
    return painted;
  });
}

/** A side, as seen from one of its two cells. */
export interface SideOf extends Side {
  readonly cell: Cell;
  readonly middle: Point;
}

/** Of the cell that a point is in. There is none at the edge of the map. */
export function nearestSide(map: GridMap, point: Point): SideOf | undefined {
  const cell = map.tiling.cellAt(point);
  const sides = map.tiling
    .sidesOf(cell)
    .map((side) => ({ ...side, cell, middle: between(...side.ends, 0.5) }));
  const [side] = sides.sort((a, b) => distance(a.middle, point) - distance(b.middle, point));
  return side && contains(map, cell) && contains(map, side.neighbour) ? side : undefined;
}

/** A one-way side is open out of the cell that was pressed, and the rest of a drag likewise. */
export function drawFence(draft: Draft, pressed: Spot, changed: Changed, fence: Fence): Drag {
  const { map } = draft;
  const outward = ({ cell, middle }: SideOf): Point => {
    const centre = centreOf(map.tiling, cell);
    return { x: middle.x - centre.x, y: middle.y - centre.y };
  };
  const bar = (cell: Cell, direction: number, isBarred: boolean): void => {
    const others = barredFrom(map, cell) & ~(1 << direction);
    draft.write(draft.file.barriers, cell, others | (Number(isBarred) << direction));
  };
  const first = nearestSide(map, pressed.point);
  const way = first ? outward(first) : { x: 0, y: 0 };

  return stroke(draft, pressed, changed, (from, to) => {
    let drawn: Rect | undefined;
    const samples = Math.ceil(distance(from.point, to.point) / SIDE_REACH) + 1;
    for (let i = 1; i <= samples; i++) {
      const point = between(from.point, to.point, i / samples);
      const side = nearestSide(map, point);
      if (!side || (to !== pressed && distance(side.middle, point) > SIDE_REACH)) continue;
      const along = outward(side).x * way.x + outward(side).y * way.y;
      if (fence === "one-way" && Math.abs(along) < 0.01) continue;
      const isOneWay = (sign: number) => fence === "one-way" && along * sign < 0;
      bar(side.cell, side.direction, fence === "wall" || isOneWay(1));
      bar(side.neighbour, side.direction ^ 4, fence === "wall" || isOneWay(-1));
      drawn = enclose(drawn, spanning(side.cell, side.neighbour));
    }
    return drawn;
  });
}

/** `show` hears of the rectangle as it is dragged out, and `take` is given the last. */
export function dragRectangle(
  map: GridMap,
  pressed: Spot,
  show: (rect: Rect | undefined) => void,
  take: (rect: Rect) => void,
): Drag {
  let rect: Rect | undefined;
  const move = ({ cell }: Spot) => show((rect = overlap(spanning(pressed.cell, cell), map)));
  move(pressed);
  const end = (): void => {
    show(undefined);
    if (rect) take(rect);
  };
  return { move, end, cancel: () => show(undefined) };
}
