// The shared test vectors. tests/vectors/generate describes their layout.

import { readFileSync } from "node:fs";

import type { Cell, PathErrorKind } from "octway";

export type Pair = [number, number];

interface Encoded {
  name: string;
  bytes: string;
}

interface Vectors {
  paths: (Encoded & {
    canonical: string;
    token: string;
    start: Pair;
    goal: Pair;
    steps: number;
    moves: number[];
    legs: number[];
    cells?: Pair[];
  })[];
  bad_paths: (Encoded & { error: PathErrorKind })[];
  walks: (Encoded & {
    sequence: number;
    start_time: number;
    offset: number;
    speed: number;
    diagonal: number;
    lead: Pair;
    length: number;
    arrival: number;
    samples: [number, ...number[]][];
  })[];
  bad_walks: (Encoded & { error: PathErrorKind })[];
  changes: ({ name: string; walk: string; time: number; result?: string; error?: PathErrorKind } & (
    | { change: "speed"; speed: number }
    | { change: "splice"; path: string }
    | { change: "pause" | "stop" }
  ))[];
  in_force: { name: string; walks: Pair[]; samples: Pair[] }[];
}

export function readVectors(name: string): unknown {
  const file = new URL(`../../../tests/vectors/${name}.json`, import.meta.url);
  return JSON.parse(readFileSync(file, "utf8"));
}

export const vectors = readVectors("vectors") as Vectors;

export const cellOf = ([x, y]: Pair): Cell => ({ x, y });
export const fromHex = (hex: string): Uint8Array => Buffer.from(hex, "hex");
export const toHex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
