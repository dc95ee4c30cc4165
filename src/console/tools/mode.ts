import type { Cell, GridPath } from "../base/decoder.js";
import type { Tone } from "../base/dom.js";
import type { Drag, Spot } from "../canvas/gestures.js";
import type { Pen } from "../canvas/pen.js";
import type { GridMap } from "../map/grid-map.js";
import type { Session } from "../session/session.js";
import type { Cast } from "./play/player.js";

/** One tab of the console. Its panels name it in their `data-modes`. */
export interface Mode {
  readonly markers: readonly Marker[];
  /** It shows a request of its own, on which the settings' agent and doors have no effect. */
  readonly hasOwnRequest?: boolean;
  /** Asks the server again, after any change. Never called while a call is under way. */
  ask(): Promise<Answer>;
  /** What it draws whether or not there is an answer. */
  draw?(pen: Pen, pointed: Spot | undefined): void;
  /** Takes over a press that is not on a marker. */
  grab?(spot: Spot): Drag | undefined;
}

/** All that is shown of an answer, so that none of it can outlast the rest. */
export interface Answer {
  readonly headline: string;
  readonly tone: Tone;
  readonly note?: string;
  readonly facts?: Facts;
  /** Goes under the headline. */
  readonly list?: readonly HTMLElement[];
  /** The map as the request changed it. */
  readonly ground?: GridMap;
  /** What Play sets going. */
  readonly cast?: Cast;
  draw?(pen: Pen): void;
}

export interface Facts {
  readonly path: GridPath;
  readonly yUp: boolean;
  readonly cost?: number;
  readonly method?: string;
  readonly milliseconds?: number;
}

/** The start or the goal, which can be dragged. */
export interface Marker {
  readonly name: "start" | "goal";
  /** None if it is on another map. */
  readonly cell?: Cell;
  readonly size: number;
  place(cell: Cell): void;
}

export function endMarker(session: Session, name: Marker["name"], size = 1): Marker {
  const place = (cell: Cell) => session.update({ [name]: cell });
  return { name, cell: session.settings[name], size, place };
}
