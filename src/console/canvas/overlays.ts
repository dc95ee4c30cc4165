// What is drawn over the ground.

import type { GridPath } from "../base/decoder.js";
import { clamp, middle, overlap, type Point, square } from "../base/geometry.js";
import { BLOCKED, type GridMap, isDoor } from "../map/grid-map.js";
import { cornersOf } from "../map/moves.js";
import type { Patch } from "../server/messages.js";
import { colourOf, INK } from "./palette.js";
import type { Pen } from "./pen.js";

const LEAST_TAG_SCALE = 16;
const MOST_TAGS = 200;
/** A pasted path may have millions, whose zigzags are then left out. */
const MOST_DRAWN_STEPS = 100_000;

/** Where there is not room for all, doors come first. */
export function drawAreaNames(pen: Pen, map: GridMap): void {
  if (pen.scale < LEAST_TAG_SCALE) return;
  const named = map.areas.filter((area) => area.name && overlap(area, pen.visible));
  named.sort((a, b) => Number(isDoor(b)) - Number(isDoor(a)));
  for (const area of named.slice(0, MOST_TAGS)) pen.tag(area, area.name);
}

/** `costOf` gives what a tile means to the agent. */
export function drawPatches(
  pen: Pen,
  map: GridMap,
  patches: readonly Patch[],
  costOf: (tile: number) => number,
): void {
  for (const patch of patches) {
    const part = overlap(patch, map);
    if (!part) continue;
    const cost = costOf(patch.tile);
    const shuts = cost === BLOCKED;
    const terrain = map.terrains.get(patch.tile) ?? { value: patch.tile, name: "", cost };
    // The walls that it leaves alone show through.
    const opacity = patch.keepBlocked ? "90" : "";
    pen.fill(part, (shuts ? INK.shut : colourOf(terrain)) + opacity);
    pen.outline(part, shuts ? INK.shut : INK.start);
    if (shuts) pen.text(part, "×", INK.light, pen.scale * 0.8);
  }
}

/** Through the middle of an agent that is `size` cells a side. */
export function drawPath(pen: Pen, path: GridPath, size: number, colour: string): void {
  const width = clamp(pen.scale / 6, 2.5, 7);
  const places = placesAlong(pen, path, size);
  pen.line(places, INK.light, width + 3);
  pen.line(places, colour, width);
}

/** For a path that is not the answer. */
export function drawFaintPath(pen: Pen, path: GridPath, size: number, colour: string): void {
  pen.line(placesAlong(pen, path, size), colour, 1.5, [4, 4]);
}

function placesAlong(pen: Pen, path: GridPath, size: number): Point[] {
  // On hexagons a run of moves may zigzag.
  const zigzags = pen.projection.tiling.hexagons && path.steps <= MOST_DRAWN_STEPS;
  return Array.from(zigzags ? path.cells() : cornersOf(path), (cell) => middle(square(cell, size)));
}

export function drawUnit(pen: Pen, centre: Point, colour: string): void {
  pen.dot(centre, clamp(pen.scale * 0.3, 2.5, 24), colour);
}
