// What is drawn over a map's cells.

import type { GridPath } from "./decoder.js";
import { clamp, middle, overlap, square } from "./geometry.js";
import { FLOOR, type GridMap } from "./grid-map.js";
import type { Area, Patch } from "./messages.js";
import { cornersOf } from "./moves.js";
import { colourOf, INK } from "./palette.js";
import type { Pen } from "./pen.js";

const LEAST_TAG_SCALE = 16;

export function isDoor(area: Area): boolean {
  return area.kind.toLowerCase() === "door";
}

function visibleAreas(pen: Pen, map: GridMap): Area[] {
  const visible = pen.viewport.visibleCells();
  return map.areas.filter((area) => overlap(area, visible));
}

export function drawAreas(pen: Pen, map: GridMap): void {
  for (const area of visibleAreas(pen, map)) {
    const colour = isDoor(area) ? INK.door : INK.area;
    pen.fill(area, `${colour}30`);
    pen.outline(area, colour);
  }
}

export function drawAreaNames(pen: Pen, map: GridMap): void {
  if (pen.scale < LEAST_TAG_SCALE) return;
  for (const area of visibleAreas(pen, map)) pen.tag(area, area.name);
}

export function drawPatches(pen: Pen, map: GridMap, patches: readonly Patch[]): void {
  const floor = map.terrains.get(FLOOR);
  for (const patch of patches) {
    const opened = floor && patch.tile === FLOOR;
    pen.fill(patch, opened ? colourOf(floor) : INK.shut);
    pen.outline(patch, opened ? INK.start : INK.shut);
    if (!opened) pen.text(patch, "×", INK.light, pen.scale * 0.8);
  }
}

/** Through the middle of an agent that is `size` cells a side. */
export function drawPath(pen: Pen, path: GridPath, size: number, colour: string): void {
  const places = cornersOf(path).map((cell) => middle(square(cell, size)));
  const width = clamp(pen.scale / 6, 2.5, 7);
  pen.line(places, INK.light, width + 3);
  pen.line(places, colour, width);
}
