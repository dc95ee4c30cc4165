// What is drawn over a map's cells.

import type { GridPath } from "../base/decoder.js";
import { clamp, middle, overlap, square } from "../base/geometry.js";
import { FLOOR, type GridMap } from "../map/grid-map.js";
import type { Area, Patch } from "../server/messages.js";
import { cornersOf } from "../map/moves.js";
import { colourOf, INK } from "./palette.js";
import type { Pen } from "./pen.js";

const LEAST_TAG_SCALE = 16;
/** A pasted path may have millions, whose zigzags are then left out. */
const MOST_DRAWN_STEPS = 100_000;

export function isDoor(area: Area): boolean {
  return area.kind.toLowerCase() === "door";
}

function inView<Kind extends Area>(pen: Pen, areas: readonly Kind[]): Kind[] {
  const visible = pen.viewport.visibleCells();
  return areas.filter((area) => overlap(area, visible));
}

function tint(pen: Pen, area: Area, colour: string): void {
  pen.fill(area, `${colour}30`);
  pen.outline(area, colour);
}

export function drawAreas(pen: Pen, map: GridMap): void {
  for (const area of inView(pen, map.areas)) tint(pen, area, isDoor(area) ? INK.door : INK.area);
}

export function drawLinks(pen: Pen, map: GridMap): void {
  for (const link of inView(pen, map.links)) {
    tint(pen, link, INK.link);
    if (pen.scale >= LEAST_TAG_SCALE) pen.text(link, "»", INK.link, pen.scale * 0.7);
  }
}

export function drawAreaNames(pen: Pen, map: GridMap): void {
  if (pen.scale < LEAST_TAG_SCALE) return;
  for (const area of inView(pen, map.areas)) pen.tag(area, area.name);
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
  // On hexagons a run of moves may zigzag.
  const zigzags = pen.viewport.map.tiling.hexagons && path.steps <= MOST_DRAWN_STEPS;
  const turns = zigzags ? path.cells() : cornersOf(path);
  const places = Array.from(turns, (cell) => middle(square(cell, size)));
  const width = clamp(pen.scale / 6, 2.5, 7);
  pen.line(places, INK.light, width + 3);
  pen.line(places, colour, width);
}
