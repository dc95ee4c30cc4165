// Beginning a draft, and downloading it.

import { byId, element, onClick, onSubmit, setOutput } from "../base/dom.js";
import { attempt, remark } from "../base/notices.js";
import { listed, messageOf } from "../base/text.js";
import { BLOCKED, valuesIn } from "../map/grid-map.js";
import { getMapFile, readMap, Refusal } from "../server/api.js";
import type { Session } from "../session/session.js";
import type { Placed } from "../session/settings.js";
import { Draft } from "./draft.js";
import { blankFile, fileText, type MapFile, readFile } from "./map-file.js";
import { lossesOf, TABLE_FORMATS, type TableFormat, tableOf } from "./tables.js";

export function bindFiles(session: Session): void {
  onSubmit("new-map", () => void begin(session, () => Promise.resolve(blankDraft())));
  onClick("copy-map", () => void attempt(() => copyMap(session)));

  const chooser = byId("open-file", "input");
  let chosen: File | undefined;
  const open = (): void => {
    const file = chosen;
    if (file) void begin(session, () => openedDraft(session, file));
  };
  chooser.addEventListener("change", () => {
    chosen = chooser.files?.[0];
    // Or choosing the same file again would do nothing.
    chooser.value = "";
    open();
  });
  onSubmit("open-again", open);

  onClick("download", () => download(session, "json", [], () => fileText(session.draft.file)));
  for (const format of Object.keys(TABLE_FORMATS) as TableFormat[])
    onClick(`download-${format}`, () => downloadTable(session, format));
  addEventListener("beforeunload", (event) => {
    if (session.draft.isUnsaved) event.preventDefault();
  });
}

function replaceDraft(session: Session, draft: Draft, placed?: Placed): void {
  const old = session.draft;
  if (!old.isUnsaved || confirm(`Discard your changes to “${old.name}”?`))
    session.beginDraft(draft.touch(), placed);
}

async function begin(session: Session, make: () => Promise<Draft>): Promise<void> {
  setOutput("new-map-problem", "");
  try {
    replaceDraft(session, await make());
    byId("open-again", "form").hidden = true;
    byId("open-options", "input").value = "";
  } catch (error) {
    // The server's refusal names the options to try.
    byId("open-again", "form").hidden = !(error instanceof Refusal);
    setOutput("new-map-problem", error instanceof Refusal ? error.reason : messageOf(error), "bad");
  }
}

function blankDraft(): Draft {
  const numberIn = (id: string) => byId(id, "input").valueAsNumber;
  const file = blankFile(numberIn("pixel-width"), numberIn("pixel-height"), numberIn("cell-size"));
  const grid = byId("new-grid", "select").value;
  const { tile_height: height = 1 } = file.head;
  Object.assign(
    file.head,
    grid === "isometric" ? { isometric: true, tile_height: height / 2 } : { grid },
  );
  return new Draft("new map", file);
}

async function copyMap(session: Session): Promise<void> {
  const { map } = session;
  const { reply, mapHash } = await getMapFile(map.name);
  const name = `${map.name.split("/").at(-1) ?? ""} copy`;
  const draft = new Draft(name, readFile(reply), mapHash === map.hash ? map : undefined);
  replaceDraft(session, draft, session.placedOn(map.name));
}

async function openedDraft({ catalog }: Session, file: File): Promise<Draft> {
  const mostBytes = catalog.limit("small_frame_bytes");
  const read =
    file.size <= mostBytes
      ? readFile(await readMap(file, byId("open-options", "input").value))
      : await readLargeFile(file, mostBytes);
  return new Draft(file.name.replace(/\.[^.]*$/, ""), read);
}

/** The page reads the tables, and the server the rest, as it would if it served the file. */
async function readLargeFile(file: File, mostBytes: number): Promise<MapFile> {
  try {
    const read = readFile(JSON.parse(await file.text()));
    const sample = new File([fileText(sampleOf(read))], file.name);
    if (sample.size > mostBytes) return read;
    const { head } = readFile(await readMap(sample, ""));
    return { ...read, head: { ...read.head, ...head } };
  } catch (error) {
    throw new Error(
      `A file of over ${mostBytes} bytes must be as "octway map convert --to octway" writes it. ` +
        (error instanceof Refusal ? error.reason : messageOf(error)),
    );
  }
}

/** Its head, with one cell of each tile. A placement would not fit so few cells. */
function sampleOf({ head, cells }: MapFile): MapFile {
  const row = Uint8Array.from(valuesIn(cells));
  const sampled = { ...head };
  delete sampled.placement;
  return { head: sampled, width: row.length, height: 1, cells: row, barriers: new Uint8Array() };
}

function downloadTable(session: Session, format: TableFormat): void {
  const { draft } = session;
  const bare = byId("bare-table", "input").checked;
  download(session, format, lossesOf(draft, bare), () => tableOf(draft.map, format, bare));
}

/** `losses` are what the file lacks of the draft. A server names a map for its file. */
function download(session: Session, extension: string, losses: string[], text: () => string): void {
  const { draft } = session;
  const { cells, terrains } = draft.map;
  if (valuesIn(cells).every((tile) => (terrains.get(tile)?.cost ?? BLOCKED) === BLOCKED)) {
    remark("Every cell blocks, so octway would refuse this map.");
    return;
  }
  const lost = listed(losses);
  if (lost && !confirm(`A table cannot hold this map's ${lost}. Download it anyway?`)) return;
  const href = URL.createObjectURL(new Blob([text()]));
  element("a", { href, download: `${draft.name.trim()}.${extension}` }).click();
  URL.revokeObjectURL(href);
  if (!lost) draft.markSaved();
  session.update();
}
