// Beginning a draft, and downloading it.

import { byId, element, onClick, onSubmit, setOutput } from "../base/dom.js";
import { attempt, remark } from "../base/notices.js";
import { listed, messageOf } from "../base/text.js";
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

  onClick("download", () => {
    save(session.draft, "json", fileText(session.draft.file));
    session.draft.markSaved();
    session.update();
  });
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

async function readLargeFile(file: File, mostBytes: number): Promise<MapFile> {
  try {
    return readFile(JSON.parse(await file.text()));
  } catch (error) {
    throw new Error(
      `A file of over ${mostBytes} bytes must be as "octway map convert --to octway" writes it. ` +
        messageOf(error),
    );
  }
}

function downloadTable(session: Session, format: TableFormat): void {
  const { draft } = session;
  const bare = byId("bare-table", "input").checked;
  const losses = listed(lossesOf(draft, bare));
  if (losses && !confirm(`A table cannot hold this map's ${losses}. Download it anyway?`)) return;
  try {
    save(draft, format, tableOf(draft.map, format, bare));
    if (!losses) draft.markSaved();
  } catch (error) {
    remark(messageOf(error));
  }
  session.update();
}

/** A server names a map for its file. */
function save({ name }: Draft, extension: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: `${name.trim()}.${extension}` }).click();
  URL.revokeObjectURL(href);
}
