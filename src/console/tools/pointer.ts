import { type Cell, cellText, compassOf, sameCell } from "../base/decoder.js";
import { checkedValue, setOutput } from "../base/dom.js";
import { clamp, contains, distance, middle, square } from "../base/geometry.js";
import { present } from "../base/text.js";
import type { Drag, Spot, Tool } from "../canvas/gestures.js";
import { INK } from "../canvas/palette.js";
import { badgeRadius, type Pen } from "../canvas/pen.js";
import type { Stage } from "../canvas/stage.js";
import { barredFrom, costText, terrainAt } from "../map/grid-map.js";
import { toggleAt } from "../session/doors.js";
import type { Session } from "../session/session.js";
import { costOf } from "../session/settings.js";
import type { Marker, Mode } from "./mode.js";

/** What pointing, clicking and dragging do on the map. */
export class Pointer implements Tool {
  pointed?: Spot;

  constructor(
    private readonly session: Session,
    private readonly stage: Stage,
    private readonly mode: () => Mode,
  ) {}

  grab(pressed: Spot): Drag | undefined {
    const marker = this.#markerAt(pressed);
    const from = marker?.cell;
    if (!marker || !from) return this.mode().grab?.(pressed);
    let last = from;
    const moveTo = (to: Cell): void => {
      if (!sameCell(to, last)) marker.place((last = to));
    };
    const { x, y } = pressed.cell;
    return {
      move: ({ cell }) => moveTo(this.#onMap({ x: from.x + cell.x - x, y: from.y + cell.y - y })),
      cancel: () => moveTo(from),
    };
  }

  tap(spot: Spot): void {
    const mode = this.mode();
    if (!contains(this.session.map, spot.cell) || mode.hasOwnRequest) return;
    // The keyboard's click has had no press.
    const drag = mode.grab?.(spot);
    const marker = mode.markers.find(({ name }) => name === checkedValue("click"));
    if (drag) drag.end?.();
    else if (marker) marker.place(spot.cell);
    else toggleAt(this.session, spot.cell);
  }

  key(key: string, cell: Cell): void {
    const marker = this.mode().markers.find(({ name }) => name.startsWith(key));
    marker?.place(this.#onMap(cell));
  }

  point(spot: Spot | undefined): void {
    this.pointed = spot && contains(this.session.map, spot.cell) ? spot : undefined;
    this.stage.canvas.classList.toggle("on-marker", Boolean(spot && this.#markerAt(spot)));
    this.stage.redraw();
  }

  viewMoved(): void {
    this.session.update({ view: this.stage.viewport.chosen });
  }

  draw(pen: Pen): void {
    for (const { name, cell, size } of this.mode().markers) {
      if (cell) pen.badge(square(cell, size), INK[name], name.charAt(0).toUpperCase());
    }
    const cell = this.pointed?.cell;
    if (cell) pen.outline(square(cell), INK.dark);
    setOutput("pointed", cell ? this.#describe(cell) : "");
  }

  #describe(cell: Cell): string {
    const { map, settings } = this.session;
    const { patches = [], tiles = [] } = this.mode().hasOwnRequest ? {} : settings;
    const patch = patches.filter((each) => contains(each, cell)).at(-1);
    const terrain = patch ? map.terrains.get(patch.tile) : terrainAt(map, cell);
    const barred = compassOf(map.yUp).filter((_, d) => barredFrom(map, cell) & (1 << d));
    return present([
      cellText(cell),
      terrain && `${terrain.name}, ${costText(costOf(map, tiles, terrain.value))}`,
      patch && "patched",
      ...map.areas.filter((area) => contains(area, cell)).map(({ name }) => name),
      ...map.links.filter((link) => contains(link, cell)).map(({ toMap }) => `to ${toMap}`),
      barred.length > 0 && `barred ${barred.join()}`,
    ]).join(" · ");
  }

  /** The topmost, which is the last drawn. */
  #markerAt(spot: Spot): Marker | undefined {
    const { projection } = this.stage.viewport;
    const isHit = ({ cell, size }: Marker) => {
      if (!cell) return false;
      const rect = square(cell, size);
      const away = distance(spot.pixel, projection.toScreen(middle(rect)));
      return contains(rect, spot.cell) || away <= badgeRadius(rect, projection.scale) + 3;
    };
    return this.mode().markers.filter(isHit).at(-1);
  }

  #onMap({ x, y }: Cell): Cell {
    const { width, height } = this.session.map;
    return { x: clamp(x, 0, width - 1), y: clamp(y, 0, height - 1) };
  }
}
