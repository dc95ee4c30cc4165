// Keeps the page's controls and the settings alike. A control is named for its setting.

import { bindInput } from "../base/bound-input.js";
import { byId, element, Rows, setText } from "../base/dom.js";
import type { Field } from "../base/fragment.js";
import { attempt } from "../base/notices.js";
import { sizeText } from "../map/grid-map.js";
import { faultsOf } from "./faults.js";
import { DRAFT_KEY, type Session } from "./session.js";
import { FIELDS, type Settings } from "./settings.js";

export function bindControls(session: Session): void {
  for (const name of Object.keys(FIELDS) as (keyof Settings)[]) {
    const field: Field<unknown> = FIELDS[name];
    for (const control of document.querySelectorAll<HTMLInputElement>(`[name="${name}"]`)) {
      const get = () => session.settings[name];
      const show = bindInput(control, field, get, (value) => session.update({ [name]: value }));
      session.onChange(() => show(faultsOf(session)[name]));
    }
  }
  bindMapPicker(session);
  session.onChange(() => {
    const { mode, movement, speed } = session.settings;
    for (const panel of document.querySelectorAll<HTMLElement>("[data-modes]")) {
      panel.hidden = !panel.dataset.modes?.split(" ").includes(mode);
    }
    const { hexagons } = session.map.tiling;
    for (const control of document.querySelectorAll<HTMLInputElement>("[data-squares]")) {
      control.disabled = hexagons;
    }
    byId("corners", "select").disabled = byId("diagonal", "input").disabled =
      hexagons || movement !== "eight_way";
    setText(byId("speed-text", "span"), `${speed} cells/s`);
  });
}

/** Returns a function that lists some maps in a select, and chooses one. */
export function mapSelect(
  select: HTMLSelectElement,
  labelOf = (key: string) => key,
): (keys: readonly string[], chosen: string) => void {
  const rows = new Rows<string>(select, (value) => {
    const node = element("option", { value });
    return { node, show: () => setText(node, labelOf(value)) };
  });
  return (keys, chosen) => {
    rows.show([...keys, chosen]);
    select.value = chosen;
  };
}

function bindMapPicker(session: Session): void {
  const picker = byId("map-picker", "select");
  picker.addEventListener("change", () => {
    const key = picker.value;
    void attempt(() => session.switchTo(key));
  });
  const show = mapSelect(picker, (key) => (key === DRAFT_KEY ? `✎ ${session.draft.name}` : key));
  session.onChange((changesAnswer) => {
    if (!changesAnswer) return;
    const { catalog, draft, opening, key, map } = session;
    const names = catalog.maps.map(({ name }) => name);
    show(draft.isUntouched ? names : [...names, DRAFT_KEY], opening ?? key);
    setText(byId("map-size", "span"), opening === undefined ? sizeText(map) : "opening…");
  });
}
