import { type Cell, cellText, sameCell } from "../base/decoder.js";
import { checkedValue, setOutput } from "../base/dom.js";
import { toggleAt } from "../session/doors.js";
import { clamp, contains, distance, middle, type Point, type Rect, square } from "../base/geometry.js";
import type { Drag, Tool } from "../canvas/gestures.js";
import { barredFrom, costText, terrainAt } from "../map/grid-map.js";
import { agentCost } from "../session/legend.js";
import type { Marker, Mode } from "./mode.js";
import { compassOf } from "../map/moves.js";
import { INK } from "../canvas/palette.js";
import type { Pen } from "../canvas/pen.js";
import type { Session } from "../session/session.js";
import type { Stage } from "../canvas/stage.js";

/** What pointing, clicking and dragging do on the map. */
export class MapTool implements Tool {
  pointed?: Cell;

  constructor(
    private readonly session: Session,
    private readonly stage: Stage,
    private readonly mode: () => Mode,
    readonly viewMoved: () => void,
  ) {}

  grab(pixel: Point): Drag | undefined {
    const marker = this.#markerAt(pixel);
    const pressed = this.stage.viewport.cellAt(pixel);
    if (!marker) return this.mode().grab?.(pressed);
    const from = this.session.settings[marker];
    return {
      move: ({ x, y }) =>
        this.#place(marker, { x: from.x + x - pressed.x, y: from.y + y - pressed.y }),
      cancel: () => this.#place(marker, from),
    };
  }

  tap(cell: Cell): void {
    if (!contains(this.session.map, cell)) return;
    const mode = this.mode();
    const marker = mode.markers.find((name) => name === checkedValue("click"));
    if (mode.grab) mode.grab(cell)?.end?.();
    else if (marker) this.#place(marker, cell);
    else toggleAt(this.session, cell);
  }

  key(key: string, cell: Cell): void {
    const marker = this.mode().markers.find((name) => name.startsWith(key));
    if (marker) this.#place(marker, cell);
  }

  point(cell: Cell | undefined): void {
    this.pointed = cell && contains(this.session.map, cell) ? cell : undefined;
    const onMarker =
      cell && this.mode().markers.some((marker) => contains(this.#rectOf(marker), cell));
    this.stage.canvas.classList.toggle("on-marker", Boolean(onMarker));
    this.stage.redraw();
  }

  draw(pen: Pen): void {
    for (const marker of this.mode().markers) {
      pen.badge(this.#rectOf(marker), INK[marker], marker.charAt(0).toUpperCase());
    }
    if (this.pointed) pen.outline(square(this.pointed), INK.dark);
    setOutput("pointed", this.pointed ? this.#describe(this.pointed) : "");
  }

  #describe(cell: Cell): string {
    const { map, settings } = this.session;
    const patch = settings.patches.filter((each) => contains(each, cell)).at(-1);
    const terrain = patch ? map.terrains.get(patch.tile) : terrainAt(map, cell);
    const barred = compassOf(map.yUp).filter((_, d) => barredFrom(map, cell) & (1 << d));
    const parts = [
      cellText(cell),
      terrain && `${terrain.name}, ${costText(agentCost(settings, terrain))}`,
      patch && "patched",
      ...map.areas.filter((area) => contains(area, cell)).map(({ name }) => name),
      ...map.links.filter((link) => contains(link, cell)).map(({ toMap }) => `to ${toMap}`),
      barred.length > 0 && `barred ${barred.join()}`,
    ];
    return parts.filter(Boolean).join(" · ");
  }

  #rectOf(marker: Marker): Rect {
    const { settings } = this.session;
    return square(settings[marker], marker === "start" ? settings.size : 1);
  }

  /** The topmost, which is the last drawn. */
  #markerAt(pixel: Point): Marker | undefined {
    const { pen, viewport } = this.stage;
    const hit = (rect: Rect) =>
      contains(rect, viewport.cellAt(pixel)) ||
      distance(pixel, viewport.toScreen(middle(rect))) <= pen.badgeRadius(rect) + 3;
    return this.mode()
      .markers.filter((marker) => hit(this.#rectOf(marker)))
      .at(-1);
  }

  #place(marker: Marker, { x, y }: Cell): void {
    const { map, settings } = this.session;
    const cell = { x: clamp(x, 0, map.width - 1), y: clamp(y, 0, map.height - 1) };
    if (!sameCell(cell, settings[marker])) this.session.update({ [marker]: cell });
  }
}
