import { type Cell, sameCell } from "../base/decoder.js";
import { byId, checkedValue, element, onClick, onSubmit, setOutput } from "../base/dom.js";
import { brushAt, Draft } from "./draft.js";
import type { Rect } from "../base/geometry.js";
import type { Drag } from "../canvas/gestures.js";
import { costText, type GridMap, WALL } from "../map/grid-map.js";
import { swatchOf } from "../session/legend.js";
import type { Mode } from "../tools/mode.js";
import { remark } from "../base/notices.js";
import { INK } from "../canvas/palette.js";
import type { PathMode } from "../tools/path.js";
import type { Pen } from "../canvas/pen.js";
import type { Session } from "../session/session.js";
import type { Stage } from "../canvas/stage.js";
import { lossesOf, TABLE_FORMATS, type TableFormat, tableOf } from "./tables.js";
import { messageOf } from "../base/text.js";

const numberIn = (id: string) => byId(id, "input").valueAsNumber;

/** Paints the session's draft, with the path following each stroke. */
export class EditMode implements Mode {
  readonly markers = ["start", "goal"] as const;
  #brushesFor?: GridMap;

  constructor(
    private readonly session: Session,
    private readonly stage: Stage,
    private readonly paths: PathMode,
  ) {
    onSubmit("new-map", () => this.#createBlank());
    onClick("copy-map", () => this.#begin(Draft.copy(session.map), true));
    const undo = onClick("undo", () => this.#changed(session.draft.undo()));
    const redo = onClick("redo", () => this.#changed(session.draft.redo()));
    for (const format of Object.keys(TABLE_FORMATS) as TableFormat[]) {
      onClick(`download-${format}`, () => this.#download(format));
    }
    addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, target }) => {
      const typing = target instanceof HTMLInputElement && ["text", "number"].includes(target.type);
      if (
        !(ctrlKey || metaKey) ||
        typing ||
        session.settings.mode !== "edit" ||
        !session.showsDraft
      )
        return;
      if (key.toLowerCase() === "z") (shiftKey ? redo : undo).click();
      if (key === "y") redo.click();
    });
    addEventListener("beforeunload", (event) => {
      if (session.draft.unsaved) event.preventDefault();
    });
    session.onChange(() => this.#showControls());
  }

  refresh(): Promise<void> {
    return this.paths.refresh();
  }

  draw(pen: Pen, pointed: Cell | undefined): void {
    this.paths.draw(pen);
    if (pointed && this.#brush !== undefined)
      pen.outline(brushAt(pointed, numberIn("brush-size")), INK.path);
  }

  grab(cell: Cell): Drag | undefined {
    const tile = this.#brush;
    if (tile === undefined) return undefined;
    const { draft } = this.session;
    let last = cell;
    const paintTo = (to: Cell): void => {
      this.#changed(draft.paint(last, to, numberIn("brush-size"), tile));
      last = to;
    };
    paintTo(cell);
    return {
      move: (to) => {
        if (!sameCell(to, last)) paintTo(to);
      },
      end: () => {
        draft.endStroke();
        this.#showControls();
      },
      cancel: () => this.#changed(draft.cancelStroke()),
    };
  }

  get #brush(): number | undefined {
    return this.session.showsDraft ? Number(checkedValue("brush")) : undefined;
  }

  #changed(cells: Rect | undefined): void {
    if (cells) this.stage.cellsChanged(cells);
    this.session.update();
  }

  #createBlank(): void {
    try {
      this.#begin(
        Draft.blank(numberIn("pixel-width"), numberIn("pixel-height"), numberIn("cell-size")),
        false,
      );
    } catch (error) {
      setOutput("new-map-problem", messageOf(error), "bad");
    }
  }

  #begin(draft: Draft, keepPlaces: boolean): void {
    const { session } = this;
    setOutput("new-map-problem", "");
    if (session.draft.unsaved && !confirm(`Discard your painting on “${session.draft.map.name}”?`))
      return;
    session.draft = draft;
    session.show(draft.map, keepPlaces ? session.settings : session.portableSettings);
  }

  #download(format: TableFormat): void {
    const { draft } = this.session;
    const bare = byId("bare-table", "input").checked;
    const losses = new Intl.ListFormat("en").format(lossesOf(draft.map, bare));
    if (losses && !confirm(`This file cannot hold the map's ${losses}. Download it anyway?`))
      return;
    try {
      const href = URL.createObjectURL(new Blob([tableOf(draft.map, format, bare)]));
      element("a", {
        href,
        download: `${draft.map.name.replace(/[^\p{L}\p{N}]+/gu, "_")}.${format}`,
      }).click();
      URL.revokeObjectURL(href);
      // A bare table may have left out some of the painting.
      if (!bare) draft.markSaved();
    } catch (error) {
      remark(messageOf(error));
    }
    this.#showControls();
  }

  #showControls(): void {
    const { draft, showsDraft } = this.session;
    byId("painting", "div").hidden = !showsDraft;
    byId("copy-map", "button").hidden = showsDraft;
    byId("undo", "button").disabled = !draft.canUndo;
    byId("redo", "button").disabled = !draft.canRedo;
    setOutput("unsaved", draft.unsaved ? "Not downloaded yet" : "");
    if (this.#brushesFor === draft.map) return;
    this.#brushesFor = draft.map;
    const brushes = Array.from(draft.map.terrains.values(), (terrain) => {
      const { value, name, cost } = terrain;
      const radio = element("input", {
        type: "radio",
        name: "brush",
        value: String(value),
        checked: value === WALL,
      });
      return element("label", { title: costText(cost) }, radio, swatchOf(terrain), name);
    });
    byId("brushes", "div").replaceChildren(...brushes);
  }
}
