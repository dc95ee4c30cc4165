import { CELL_SIZE, type Position } from "./cell.js";

/** The part of a MapInfo that places a map in the world. */
export interface MapGeometry {
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly originX?: number;
  readonly originY?: number;
  readonly isometric?: boolean;
}

/** A position in the world's own units, such as pixels. */
export function toWorld(position: Position, map: MapGeometry): { x: number; y: number } {
  const { tileWidth, tileHeight, originX = 0, originY = 0 } = map;
  const x = position.x / CELL_SIZE;
  const y = position.y / CELL_SIZE;
  return map.isometric
    ? { x: originX + ((x - y) * tileWidth) / 2, y: originY + ((x + y + 1) * tileHeight) / 2 }
    : { x: originX + (x + 0.5) * tileWidth, y: originY + (y + 0.5) * tileHeight };
}
