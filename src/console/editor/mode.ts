import { byId, checkedValue, onClick, setOutput } from "../base/dom.js";
import type { Rect } from "../base/geometry.js";
import type { Drag, Spot } from "../canvas/gestures.js";
import { INK } from "../canvas/palette.js";
import type { Pen } from "../canvas/pen.js";
import type { Stage } from "../canvas/stage.js";
import type { Session } from "../session/session.js";
import type { Answer, Marker, Mode } from "../tools/mode.js";
import type { PathMode } from "../tools/modes/path.js";
import {
  brushAt,
  dragRectangle,
  drawFence,
  type Fence,
  nearestSide,
  paintTiles,
} from "./brushes.js";
import { bindFiles } from "./files.js";
import { bindLists } from "./lists.js";
import { bindUnkept } from "./unkept.js";

type Implement = "paint" | Fence | "area" | "link";

/** Edits the session's draft, with the path following each stroke. */
export class EditMode implements Mode {
  #dragged?: Rect;

  constructor(
    private readonly session: Session,
    private readonly stage: Stage,
    private readonly paths: PathMode,
  ) {
    bindFiles(session);
    bindLists(session);
    bindUnkept(session, this.#changed);
    const undo = onClick("undo", () => this.#changed(session.draft.undo()));
    const redo = onClick("redo", () => this.#changed(session.draft.redo()));
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      const isShortcut = (event.ctrlKey || event.metaKey) && ["z", "y"].includes(key);
      if (!isShortcut || isTyping(event.target) || !this.#implement) return;
      // Or the browser would also undo the last typing, wherever that was.
      event.preventDefault();
      (key === "y" || event.shiftKey ? redo : undo).click();
    });
    byId("brushes", "ul").addEventListener("click", ({ target }) => {
      if (target instanceof HTMLInputElement && target.name === "brush")
        byId("paint", "input").checked = true;
    });
    session.onChange(() => {
      const { draft, showsDraft, map } = session;
      byId("editing", "div").hidden = !showsDraft;
      byId("copy-map", "button").hidden = !map.world?.map;
      undo.disabled = !draft.canUndo;
      redo.disabled = !draft.canRedo;
      setOutput("unsaved", draft.isUnsaved ? "Not downloaded yet" : "");
    });
  }

  get markers(): Marker[] {
    return this.paths.markers;
  }

  ask(): Promise<Answer> {
    return this.paths.ask();
  }

  draw(pen: Pen, pointed: Spot | undefined): void {
    this.paths.draw(pen);
    const implement = this.#implement;
    if (this.#dragged) pen.outline(this.#dragged, INK.path);
    if (!pointed || !implement || implement === "area" || implement === "link") return;
    const side = nearestSide(this.session.map, pointed.point);
    if (implement === "paint") pen.outline(brushAt(pointed.cell, brushSize()), INK.path);
    else if (side) pen.strokes([side.ends], INK.path, 6);
  }

  grab(spot: Spot): Drag | undefined {
    const { draft } = this.session;
    const implement = this.#implement;
    if (!implement) return undefined;
    if (implement === "paint")
      return paintTiles(draft, spot, this.#changed, Number(checkedValue("brush")), brushSize());
    if (implement !== "area" && implement !== "link")
      return drawFence(draft, spot, this.#changed, implement);
    const show = (rect: Rect | undefined): void => {
      this.#dragged = rect;
      this.stage.redraw();
    };
    return dragRectangle(draft.map, spot, show, (rect) => this.#add(implement, rect));
  }

  get #implement(): Implement | undefined {
    const { showsDraft, settings } = this.session;
    return showsDraft && settings.mode === "edit"
      ? (checkedValue("implement") as Implement)
      : undefined;
  }

  readonly #changed = (cells?: Rect): void => {
    if (cells) this.stage.cellsChanged(cells);
    this.session.update();
  };

  #add(what: "area" | "link", rect: Rect): void {
    const { draft, catalog } = this.session;
    const { areas, warps } = draft.file.head;
    if (what === "area") {
      draft.toggle(areas, { name: `area ${areas.length + 1}`, kind: "door", ...rect });
    } else {
      const to = { to_map: catalog.maps[0]?.name ?? draft.name, to_x: 0, to_y: 0 };
      draft.toggle(warps, { name: `link ${warps.length + 1}`, kind: "", ...rect, ...to });
    }
    this.#changed();
    const list = byId(what === "area" ? "draft-areas" : "draft-links", "ul");
    list.lastElementChild?.scrollIntoView({ block: "nearest" });
  }
}

function brushSize(): number {
  return byId("brush-size", "input").valueAsNumber;
}

function isTyping(target: EventTarget | null): boolean {
  return target instanceof HTMLInputElement && ["text", "number"].includes(target.type);
}
