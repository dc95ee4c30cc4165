/** Positions and lengths are in millionths of a cell. */
export const CELL_SIZE = 1_000_000;

/** A map cell, tiles[y][x]. */
export interface Cell {
  readonly x: number;
  readonly y: number;
}

/** In millionths of a cell, from the centre of cell (0, 0). */
export interface Position {
  readonly x: number;
  readonly y: number;
}

export function sameCell(a: Cell, b: Cell): boolean {
  return a.x === b.x && a.y === b.y;
}

export function cellText(cell: Cell): string {
  return `${cell.x},${cell.y}`;
}

export function centreOf(cell: Cell): Position {
  return { x: cell.x * CELL_SIZE, y: cell.y * CELL_SIZE };
}

export function cellUnder(position: Position): Cell {
  return {
    x: Math.floor((position.x + CELL_SIZE / 2) / CELL_SIZE),
    y: Math.floor((position.y + CELL_SIZE / 2) / CELL_SIZE),
  };
}
