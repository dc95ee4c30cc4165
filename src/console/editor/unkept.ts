// What the page's path obeys that is a setting, and so is in no download.

import { byId, onClick, setOutput } from "../base/dom.js";
import { cellsIn, overlap, type Rect } from "../base/geometry.js";
import { counted, listed, present } from "../base/text.js";
import type { Session } from "../session/session.js";
import { DEFAULTS } from "../session/settings.js";

export function bindUnkept(session: Session, changed: (cells: Rect) => void): void {
  const keep = onClick("keep-settings", () => {
    const { draft, settings } = session;
    for (const patch of settings.patches) {
      for (const cell of cellsIn(overlap(patch, draft.map)))
        draft.write(draft.file.cells, cell, patch.tile);
    }
    draft.endStroke();
    for (const { value, cost } of settings.tiles) draft.define(value, { cost });
    if (settings.diagonal) draft.type((head) => (head.diagonal_cost = settings.diagonal));
    const { patches, tiles, diagonal } = DEFAULTS;
    session.update({ patches, tiles, diagonal });
    changed(draft.map);
  });

  session.onChange(() => {
    const { map, settings } = session;
    const { patches, tiles, diagonal } = settings;
    const ofMap = present([
      ...tiles.map(({ value }) => `the agent's cost of ${map.terrains.get(value)?.name ?? value}`),
      diagonal > 0 && "the agent's diagonal cost",
      patches.length > 0 && counted(patches.length, "shut or opened place"),
    ]);
    const ofAgent = (["size", "movement", "corners"] as const)
      .filter((name) => settings[name] !== DEFAULTS[name])
      .map((name) => `the agent's ${name}`);
    const all = listed([...ofMap, ...ofAgent]);
    setOutput("unkept-text", `Not in the download, though the path obeys them: ${all}.`);
    byId("unkept", "div").hidden = !all;
    keep.hidden = ofMap.length === 0;
  });
}
