// Keeps the page's controls and the settings alike. A control is named for its setting.

import { byId, element } from "../base/dom.js";
import type { Field } from "../base/fragment.js";
import { sizeText } from "../map/grid-map.js";
import { attempt } from "../base/notices.js";
import type { Session } from "./session.js";
import { FIELDS, type Settings } from "./settings.js";

export function bindControls(session: Session): void {
  for (const name of Object.keys(FIELDS) as (keyof Settings)[]) {
    for (const control of document.querySelectorAll<HTMLInputElement>(`[name="${name}"]`)) {
      bindControl(session, name, control);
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
    byId("speed-text", "span").textContent = `${speed} cells/s`;
  });
}

function bindControl(session: Session, name: keyof Settings, control: HTMLInputElement): void {
  const field: Field<unknown> = FIELDS[name];
  const show = (): void => {
    const text = field.write(session.settings[name]);
    const typed = field.read(control.value);
    if (control.type === "checkbox") control.checked = text === "true";
    else if (control.type === "radio") control.checked = text === control.value;
    // What is being typed, such as "1.", is left alone while it means the same.
    else if (typed === undefined || field.write(typed) !== text) control.value = text;
    control.ariaInvalid = null;
  };
  control.addEventListener("input", () => {
    const value = field.read(control.type === "checkbox" ? String(control.checked) : control.value);
    if (value === undefined) control.ariaInvalid = "true";
    else session.update({ [name]: value });
  });
  control.addEventListener("blur", show);
  session.onChange(show);
}

function bindMapPicker(session: Session): void {
  const picker = byId("map-picker", "select");
  const draftValue = "";
  picker.addEventListener("change", () => {
    const settings = { ...session.portableSettings, map: picker.value };
    if (picker.value === draftValue) session.show(session.draft.map, settings);
    else void attempt(() => session.open(settings));
  });

  let listed: unknown;
  session.onChange(() => {
    const { map, info, draft, showsDraft } = session;
    if (listed === map) return;
    listed = map;
    const options = (info.maps ?? []).map(({ name }) => element("option", { value: name }, name));
    if (showsDraft || draft.canUndo || draft.canRedo)
      options.push(element("option", { value: draftValue }, `✎ ${draft.map.name}`));
    picker.replaceChildren(...options);
    picker.value = showsDraft ? draftValue : map.name;
    byId("map-size", "span").textContent = sizeText(map);
  });
}
