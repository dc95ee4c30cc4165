// The map's terrains, each with what it means to the agent.

import { bindInput } from "../base/bound-input.js";
import { byId, element, type Row, Rows } from "../base/dom.js";
import { colourOf } from "../canvas/palette.js";
import { BLOCKED, costText, type Terrain } from "../map/grid-map.js";
import type { Session } from "./session.js";
import { costField, costOf } from "./settings.js";

export function swatchOf(terrain: Terrain): HTMLElement {
  const swatch = element("span", { className: "swatch" });
  swatch.style.backgroundColor = colourOf(terrain);
  return swatch;
}

/** A tick for whether a terrain can be entered, and a field for its cost. */
export function costControls(
  get: () => number,
  set: (cost: number) => void,
  usualCost = 1,
): { enters: HTMLInputElement; price: HTMLInputElement; show: () => void } {
  const enters = element("input", { type: "checkbox" });
  const price = element("input", { type: "number", step: "any" });
  enters.onchange = () => set(enters.checked ? usualCost : BLOCKED);
  const write = (cost: number) => (cost === BLOCKED ? "" : String(cost));
  const showPrice = bindInput(price, { ...costField, write }, get, set);
  const show = (): void => {
    enters.checked = get() !== BLOCKED;
    price.disabled = !enters.checked;
    showPrice();
  };
  return { enters, price, show };
}

export function bindLegend(session: Session): void {
  const rows = new Rows<Terrain>(byId("legend", "tbody"), (terrain) => rowOf(session, terrain));
  session.onChange((changesAnswer) => {
    if (changesAnswer) rows.show(session.map.terrains.values());
  });
}

function rowOf(session: Session, terrain: Terrain): Row {
  const { value, name } = terrain;
  const get = () => costOf(session.map, session.settings.tiles, value);
  const set = (cost: number): void => {
    const others = session.settings.tiles.filter((tile) => tile.value !== value);
    session.update({ tiles: cost === terrain.cost ? others : [...others, { value, cost }] });
  };
  const { enters, price, show } = costControls(
    get,
    set,
    terrain.cost === BLOCKED ? 1 : terrain.cost,
  );
  enters.ariaLabel = `Can enter ${name}`;
  price.ariaLabel = `Cost of ${name}`;
  const node = element(
    "tr",
    {},
    element("th", { scope: "row" }, swatchOf(terrain), name),
    ...[costText(terrain.cost), enters, price].map((content) => element("td", {}, content)),
  );
  return {
    node,
    show: () => {
      show();
      node.classList.toggle("changed", get() !== terrain.cost);
    },
  };
}
