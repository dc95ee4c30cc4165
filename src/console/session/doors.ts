// Shutting and opening cells, as patches that go with each request.

import type { Cell } from "../base/decoder.js";
import { byId, element, onClick, type Row, Rows, setText } from "../base/dom.js";
import { cellsIn, contains, overlap, type Rect, sameRect, square } from "../base/geometry.js";
import { BLOCKED, FLOOR, type GridMap, isDoor, terrainAt, WALL } from "../map/grid-map.js";
import { type Area, type Patch, rectOf } from "../server/messages.js";
import type { Session } from "./session.js";
import { costOf } from "./settings.js";

type Doored = Pick<GridMap, "areas">;

export function toggleAt(session: Session, cell: Cell): void {
  const door = session.map.areas.find((area) => isDoor(area) && contains(area, cell));
  toggle(session, door ?? square(cell));
}

/** Moves each patch that lay on a door to where that door is in a new version of the map. */
export function followDoors(patches: readonly Patch[], old: Doored, fresh: Doored): Patch[] {
  return patches.flatMap((patch) => {
    const door = old.areas.find((area) => isDoor(area) && sameRect(area, patch));
    if (!door || fresh.areas.some((area) => isDoor(area) && sameRect(area, door))) return patch;
    const namesakes = (map: Doored) =>
      map.areas.filter((area) => isDoor(area) && area.name === door.name);
    const moved = namesakes(fresh)[namesakes(old).indexOf(door)];
    return moved ? { ...patch, ...rectOf(moved) } : [];
  });
}

function blocks({ map, settings }: Session, tile: number): boolean {
  return costOf(map, settings.tiles, tile) === BLOCKED;
}

/** Shut and open are as the agent finds them, so a boat's water is shut and its quay flooded. */
function toggle(session: Session, rect: Rect): void {
  const { patches } = session.settings;
  const others = patches.filter((patch) => !sameRect(patch, rect));
  const opens = isShut(session, rect);
  const tiles = [opens ? FLOOR : WALL, ...new Uint8Array(256).keys()];
  const tile = tiles.find((each) => blocks(session, each) !== opens);
  if (others.length === patches.length && tile !== undefined)
    others.push({ ...rectOf(rect), tile });
  session.update({ patches: others });
}

function isShut(session: Session, rect: Rect): boolean {
  const { map, settings } = session;
  const patch = settings.patches.find((each) => sameRect(each, rect));
  if (patch) return blocks(session, patch.tile);
  const tileAt = (cell: Cell) => terrainAt(map, cell)?.value ?? WALL;
  return [...cellsIn(overlap(rect, map))].every((cell) => blocks(session, tileAt(cell)));
}

export function bindAreaList(session: Session): void {
  const reset = onClick("reset-doors", () => session.update({ patches: [] }));
  const rows = new Rows<Area>(byId("areas", "ul"), (area) => rowOf(session, area));
  session.onChange((changesAnswer) => {
    if (changesAnswer) rows.show(session.map.areas);
    reset.disabled = session.settings.patches.length === 0;
  });
}

function rowOf(session: Session, area: Area): Row {
  const name = element("span", {}, area.name);
  if (!isDoor(area)) return { node: element("li", {}, name, element("small", {}, area.kind)) };
  const button = element("button", {
    ariaLabel: `Shut ${area.name}`,
    onclick: () => toggle(session, area),
  });
  const show = (): void => {
    const shut = isShut(session, area);
    button.ariaPressed = String(shut);
    setText(button, shut ? "shut" : "open");
  };
  return { node: element("li", {}, name, button), show };
}
