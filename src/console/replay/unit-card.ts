import { CELL_SIZE, cellText, type GridPath } from "../base/decoder.js";
import { byId, setOutput } from "../base/dom.js";
import { decimal } from "../base/text.js";
import { showMoves } from "../tools/answer-card.js";
import type { Unit } from "./timeline.js";

let listed: { path: GridPath; yUp: boolean } | undefined;

/** The panel while there is no moment, when it is not known whether the unit is on the map. */
export function showAwaitedUnit(name: string): void {
  showUnit(name, undefined, false);
  setOutput("unit-state", "");
}

/** The panel of the selected unit, which has a name even while it is not on the map. */
export function showUnit(name: string, unit: Unit | undefined, yUp: boolean): void {
  setOutput("unit-name", name || "No unit selected");
  byId("unit-facts", "div").hidden = !unit;
  if (!unit) {
    setOutput("unit-state", name ? "Not on this map now" : "Click one, or choose it below.");
    return;
  }
  const { walk, place } = unit;
  const { path } = walk;
  const doing = place.arrived ? "Arrived" : walk.speed ? "Walking" : "Standing";
  setOutput("unit-state", `${doing} · from ${cellText(path.start)} to ${cellText(path.goal)}`);
  setOutput("unit-position", [place.x, place.y].map((n) => decimal(n / CELL_SIZE, 6)).join(", "));
  if (listed?.path !== path || listed.yUp !== yUp) showMoves("unit-moves", path, yUp);
  listed = { path, yUp };
}
