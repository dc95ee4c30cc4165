// The shared test vectors. tests/vectors/generate describes their layout.

import { readFileSync } from "node:fs";

import type { PathErrorKind } from "octway";

type Pair = [number, number];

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

const file = new URL("../../../tests/vectors/vectors.json", import.meta.url);
export const vectors = JSON.parse(readFileSync(file, "utf8")) as Vectors;

export const fromHex = (hex: string): Uint8Array => Buffer.from(hex, "hex");
export const toHex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
