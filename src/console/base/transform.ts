import type { Point } from "./geometry.js";

/** As a canvas has it: x becomes ax + cy + e, and y becomes bx + dy + f. */
export type Transform = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export function scaling(x: number, y: number): Transform {
  return [x, 0, 0, y, 0, 0];
}

export function shifting(x: number, y: number): Transform {
  return [1, 0, 0, 1, x, y];
}

export function transformed([a, b, c, d, e, f]: Transform, { x, y }: Point): Point {
  return { x: a * x + c * y + e, y: b * x + d * y + f };
}

/** Each in turn. */
export function composed(...transforms: Transform[]): Transform {
  return transforms.reduce(([a, b, c, d, e, f], [A, B, C, D, E, F]) => [
    A * a + C * b,
    B * a + D * b,
    A * c + C * d,
    B * c + D * d,
    A * e + C * f + E,
    B * e + D * f + F,
  ]);
}

export function inverse([a, b, c, d, e, f]: Transform): Transform {
  const area = a * d - b * c;
  return composed(shifting(-e, -f), [d / area, -b / area, -c / area, a / area, 0, 0]);
}
