// The map's terrains, each with what it means to the agent.

import { byId, element } from "../base/dom.js";
import { BLOCKED, costText, type GridMap, type Terrain } from "../map/grid-map.js";
import { colourOf } from "../canvas/palette.js";
import type { Session } from "./session.js";
import { costField, type Settings } from "./settings.js";

export function swatchOf(terrain: Terrain): HTMLElement {
  const swatch = element("span", { className: "swatch" });
  swatch.style.backgroundColor = colourOf(terrain);
  return swatch;
}

export function agentCost({ tiles }: Settings, terrain: Terrain): number {
  return tiles.find(({ value }) => value === terrain.value)?.cost ?? terrain.cost;
}

export function bindLegend(session: Session): void {
  let listed: GridMap | undefined;
  let rows: ReturnType<typeof rowOf>[] = [];
  session.onChange(() => {
    if (listed !== session.map) {
      listed = session.map;
      rows = Array.from(listed.terrains.values(), (terrain) => rowOf(session, terrain));
      byId("legend", "tbody").replaceChildren(...rows.map(({ row }) => row));
    }
    for (const { show } of rows) show();
  });
}

function rowOf(session: Session, terrain: Terrain) {
  const { value, name } = terrain;
  const enters = element("input", { type: "checkbox", ariaLabel: `Can enter ${name}` });
  const price = element("input", { type: "number", min: "0.01", max: "1000", step: "any" });
  price.ariaLabel = `Cost of ${name}`;
  const setCost = (cost: number | undefined): void => {
    if (cost === undefined) return;
    const others = session.settings.tiles.filter((tile) => tile.value !== value);
    session.update({ tiles: cost === terrain.cost ? others : [...others, { value, cost }] });
  };
  enters.onchange = () =>
    setCost(enters.checked ? (terrain.cost === BLOCKED ? 1 : terrain.cost) : BLOCKED);
  price.oninput = () => setCost(costField.read(price.value));

  const row = element(
    "tr",
    {},
    element("th", { scope: "row" }, swatchOf(terrain), name),
    ...[costText(terrain.cost), enters, price].map((content) => element("td", {}, content)),
  );
  const show = (): void => {
    const cost = agentCost(session.settings, terrain);
    enters.checked = cost !== BLOCKED;
    price.disabled = cost === BLOCKED;
    if (price.valueAsNumber !== cost) price.value = cost === BLOCKED ? "" : String(cost);
    row.classList.toggle("changed", cost !== terrain.cost);
  };
  price.onblur = show;
  return { row, show };
}
