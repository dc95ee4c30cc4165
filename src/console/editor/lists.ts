// The fields in which a draft's name, terrain, areas and links are typed.

import { bindInput } from "../base/bound-input.js";
import { cellText } from "../base/decoder.js";
import { byId, element, onClick, type Row, Rows } from "../base/dom.js";
import { type Field, numberField, parseNumbers } from "../base/fragment.js";
import { remark } from "../base/notices.js";
import { colourOf } from "../canvas/palette.js";
import { BLOCKED, WALL } from "../map/grid-map.js";
import { costControls } from "../session/legend.js";
import type { Session } from "../session/session.js";
import type { Draft } from "./draft.js";
import type { FileArea, Warp } from "./map-file.js";

type Typed<Value> = Omit<Field<Value>, "fallback">;
type Destination = Pick<Warp, "to_area" | "to_x" | "to_y">;

const nameField: Typed<string> = {
  expected: "At most 255 bytes",
  read: (text) => (new Blob([text]).size <= 255 ? text : undefined),
  write: String,
};

const neededField: Typed<string> = {
  expected: "It needs a name",
  read: (text) => (text.trim() ? text : undefined),
  write: String,
};

/** A server would take octway.json for its folder's settings. */
const mapNameField: Typed<string> = {
  expected: "It needs a name other than octway",
  read: (text) => (text.trim().toLowerCase() === "octway" ? undefined : neededField.read(text)),
  write: String,
};

const destinationField: Typed<Destination> = {
  expected: "A cell such as 3,4, or an area's name",
  read(text) {
    const [x, y] = parseNumbers(text, 2) ?? [];
    if (x === undefined || y === undefined)
      return text.trim() ? { to_area: text, to_x: undefined, to_y: undefined } : undefined;
    return (x | 0) === x && (y | 0) === y ? { to_area: undefined, to_x: x, to_y: y } : undefined;
  },
  write: ({ to_area, to_x = 0, to_y = 0 }) => to_area ?? cellText({ x: to_x, y: to_y }),
};

export function bindLists(session: Session): void {
  const bind = <Value>(
    id: string,
    field: Typed<Value>,
    get: () => Value,
    set: (value: Value) => void,
  ) => bindTyped(session, byId(id, "input"), field, get, set);
  const showName = bind(
    "map-name",
    mapNameField,
    () => session.draft.name,
    (name) => (session.draft.name = name),
  );
  const showDiagonal = bind(
    "map-diagonal",
    numberField(Math.SQRT2, 1, 2),
    () => session.draft.map.diagonalCost,
    (cost) => (session.draft.file.head.diagonal_cost = cost),
  );
  onClick("add-terrain", () => addTerrain(session));

  const terrains = new Rows<number>(byId("brushes", "ul"), (value) => terrainRow(session, value));
  const areas = new Rows<FileArea>(byId("draft-areas", "ul"), (area) => areaRow(session, area));
  const warps = new Rows<Warp>(byId("draft-links", "ul"), (warp) => warpRow(session, warp));
  const names = new Rows<string>(byId("map-names", "datalist"), (value) => ({
    node: element("option", { value }),
  }));
  let listed: Draft | undefined;
  session.onChange((changesAnswer) => {
    const { draft, showsDraft, catalog } = session;
    if (!changesAnswer || !showsDraft) return;
    if (draft !== listed) terrains.show([]);
    listed = draft;
    showName();
    showDiagonal();
    terrains.show(draft.map.terrains.keys());
    areas.show(draft.file.head.areas);
    warps.show(draft.file.head.warps);
    names.show(catalog.maps.map(({ name }) => name));
  });
}

function bindTyped<Value>(
  session: Session,
  input: HTMLInputElement,
  field: Typed<Value>,
  get: () => Value,
  set: (value: Value) => void,
): () => void {
  return bindInput(input, field, get, (value) => {
    session.draft.type(() => set(value));
    session.update();
  });
}

function addTerrain(session: Session): void {
  const { draft } = session;
  const value = [...new Uint8Array(256).keys()].find((each) => !draft.map.terrains.has(each));
  if (value === undefined) {
    remark("A map has at most 256 kinds of terrain.");
    return;
  }
  draft.define(value, { name: `Terrain ${value}`, cost: 2 });
  session.update();
  const brush = document.querySelector<HTMLInputElement>(`[name=brush][value="${value}"]`);
  brush?.click();
  brush?.closest("li")?.querySelector<HTMLInputElement>("[type=text]")?.select();
}

function terrainRow(session: Session, value: number): Row {
  const { draft } = session;
  const terrain = () => draft.map.terrains.get(value) ?? { value, name: "", cost: BLOCKED };
  const define = (changes: { name?: string; cost?: number }): void => {
    draft.define(value, changes);
    session.update();
  };
  const brush = element("input", {
    type: "radio",
    name: "brush",
    value: String(value),
    checked: value === WALL,
  });
  const name = element("input", { type: "text", ariaLabel: `Name of tile ${value}` });
  const ownName = () => draft.file.head.terrain.find((tile) => tile.value === value)?.name ?? "";
  const showName = bindInput(name, nameField, ownName, (text) => define({ name: text }));
  const cost = costControls(
    () => terrain().cost,
    (price) => define({ cost: price }),
  );
  cost.enters.ariaLabel = `Tile ${value} is open`;
  cost.price.ariaLabel = `Price of tile ${value}`;
  const swatch = element("label", { className: "brush" }, brush);
  const show = (): void => {
    brush.ariaLabel = name.placeholder = terrain().name;
    swatch.style.backgroundColor = colourOf(terrain());
    showName();
    cost.show();
  };
  return { node: element("li", {}, swatch, name, cost.enters, cost.price), show };
}

/** A labelled field of an area or a warp. */
function fieldRow<Value>(
  session: Session,
  label: string,
  field: Typed<Value>,
  get: () => Value,
  set: (value: Value) => void,
): Row & { input: HTMLInputElement } {
  const input = element("input", { type: "text", autocomplete: "off" });
  const show = bindTyped(session, input, field, get, set);
  return { node: element("label", {}, label, input), input, show };
}

function itemRow<Item extends FileArea>(
  session: Session,
  noun: string,
  list: Item[],
  item: Item,
  more: Row[] = [],
): Row {
  const text = (label: string, key: "name" | "kind") =>
    fieldRow(
      session,
      label,
      nameField,
      () => item[key],
      (value) => (item[key] = value),
    );
  const fields = [text(`${noun} at ${cellText(item)}`, "name"), text("Kind", "kind"), ...more];
  const onclick = (): void => {
    session.draft.toggle(list, item);
    session.update();
  };
  const ariaLabel = `Remove the ${noun.toLowerCase()} at ${cellText(item)}`;
  const remove = element("button", { onclick, ariaLabel }, "×");
  const node = element("li", {}, ...fields.map((field) => field.node), remove);
  return { node, show: () => fields.forEach((field) => field.show?.()) };
}

function areaRow(session: Session, area: FileArea): Row {
  return itemRow(session, "Area", session.draft.file.head.areas, area);
}

function warpRow(session: Session, warp: Warp): Row {
  const toMap = fieldRow(
    session,
    "To the map",
    neededField,
    () => warp.to_map,
    (name) => (warp.to_map = name),
  );
  toMap.input.setAttribute("list", "map-names");
  const to = fieldRow<Destination>(
    session,
    "To the cell or area",
    destinationField,
    () => warp,
    (destination) => Object.assign(warp, destination),
  );
  const cost = fieldRow(
    session,
    "Cost of taking it",
    numberField(0, 0, 1e12),
    () => warp.cost ?? 0,
    (value) => (warp.cost = value),
  );
  return itemRow(session, "Link", session.draft.file.head.warps, warp, [toMap, to, cost]);
}
