// Shutting and opening cells, as patches that go with each request.

import type { Cell } from "../base/decoder.js";
import { byId, element, onClick } from "../base/dom.js";
import { cellsIn, contains, overlap, type Rect, sameRect, square } from "../base/geometry.js";
import { FLOOR, type GridMap, isOpen, WALL } from "../map/grid-map.js";
import type { Area } from "../server/messages.js";
import { isDoor } from "../canvas/overlays.js";
import type { Session } from "./session.js";

export function toggleAt(session: Session, cell: Cell): void {
  const door = session.map.areas.find((area) => isDoor(area) && contains(area, cell));
  toggle(session, door ?? square(cell));
}

function toggle(session: Session, rect: Rect): void {
  const { patches } = session.settings;
  const others = patches.filter((patch) => !sameRect(patch, rect));
  const { x, y, width, height } = rect;
  if (others.length === patches.length)
    others.push({ x, y, width, height, tile: isShut(session, rect) ? FLOOR : WALL });
  session.update({ patches: others });
}

function isShut({ map, settings }: Session, rect: Rect): boolean {
  const patch = settings.patches.find((each) => sameRect(each, rect));
  return patch
    ? patch.tile !== FLOOR
    : ![...cellsIn(overlap(rect, map))].some((cell) => isOpen(map, cell));
}

export function bindAreaList(session: Session): void {
  const reset = onClick("reset-doors", () => session.update({ patches: [] }));
  let listed: GridMap | undefined;
  const switches = new Map<Area, HTMLButtonElement>();
  const itemOf = (area: Area): HTMLElement => {
    const name = element("span", {}, area.name);
    if (!isDoor(area)) return element("li", {}, name, element("small", {}, area.kind));
    const button = element("button", {
      ariaLabel: `Shut ${area.name}`,
      onclick: () => toggle(session, area),
    });
    switches.set(area, button);
    return element("li", {}, name, button);
  };

  session.onChange(() => {
    if (listed !== session.map) {
      listed = session.map;
      switches.clear();
      byId("areas", "ul").replaceChildren(...listed.areas.map(itemOf));
    }
    for (const [area, button] of switches) {
      const shut = isShut(session, area);
      button.ariaPressed = String(shut);
      button.textContent = shut ? "shut" : "open";
    }
    reset.disabled = session.settings.patches.length === 0;
  });
}
