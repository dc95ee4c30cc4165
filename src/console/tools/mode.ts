import type { Cell } from "../base/decoder.js";
import type { Drag } from "../canvas/gestures.js";
import type { Pen } from "../canvas/pen.js";

export type Marker = "start" | "goal";

/** One tab of the console. Its panels name it in their `data-modes`. */
export interface Mode {
  /** Those that it shows, and that can be dragged. */
  readonly markers: readonly Marker[];
  /** Asks the server again, after any change. Never called while a call is under way. */
  refresh(): Promise<void>;
  draw(pen: Pen, pointed: Cell | undefined): void;
  /** Takes over a press that is not on a marker. */
  grab?(cell: Cell): Drag | undefined;
}
