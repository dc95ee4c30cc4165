import type { Walk } from "../base/decoder.js";
import { byId, setOutput, setText } from "../base/dom.js";
import { contains, enclose, type Rect, square } from "../base/geometry.js";
import { attempt } from "../base/notices.js";
import { ArtLayer } from "../canvas/art-layer.js";
import type { Stage } from "../canvas/stage.js";
import { fetchMap, type GridMap, sizeText } from "../map/grid-map.js";
import { cornersOf } from "../map/moves.js";
import type { MapInfo } from "../server/messages.js";
import { waitToRetry } from "./source.js";
import type { Unit } from "./timeline.js";

/** Open ground grows by whole blocks, so that the view seldom shifts. */
const BLOCK = 16;

/** What the units walk on: the recorder's map, or open ground that takes in all their paths. */
export class Backdrop {
  served: readonly MapInfo[] = [];
  map?: GridMap;
  readonly #art = new ArtLayer(() => this.#showMap());
  #wanted = "";
  #bounds?: Rect;
  #enclosed = new WeakSet<Walk>();

  constructor(
    private readonly stage: Stage,
    private readonly mapArrived: () => void,
  ) {}

  show(match: string, name: string | null, units: readonly Unit[]): void {
    const served = this.served.find((info) => info.name === name);
    const wanted = JSON.stringify([match, name, served?.revision]);
    if (wanted !== this.#wanted) {
      this.#wanted = wanted;
      this.map = this.#bounds = undefined;
      this.#enclosed = new WeakSet();
      if (served) void attempt(() => this.#fetch(served.name, wanted));
      else this.stage.showOpenGround(square({ x: 0, y: 0 }, BLOCK));
    }
    if (!served) this.#enclose(units);
    setText(byId("map-size", "span"), this.map ? `${this.map.name}, ${sizeText(this.map)}` : "");
    setOutput("ground-notice", noticeOf(name, served, units));
  }

  async #fetch(name: string, wanted: string): Promise<void> {
    const map = await fetchMap(name).catch(async (error: unknown) => {
      await waitToRetry();
      if (wanted === this.#wanted) this.#wanted = "";
      throw error;
    });
    if (wanted !== this.#wanted) return;
    this.map = map;
    this.#showMap();
    this.mapArrived();
  }

  #showMap(): void {
    if (this.map) this.stage.show(this.map, this.#art.of(this.map));
  }

  #enclose(units: readonly Unit[]): void {
    const before = this.#bounds;
    for (const { walk } of units) {
      if (this.#enclosed.has(walk)) continue;
      this.#enclosed.add(walk);
      for (const { x, y } of cornersOf(walk.path)) {
        if (this.#bounds && contains(this.#bounds, { x, y })) continue;
        const corner = { x: Math.floor(x / BLOCK) * BLOCK, y: Math.floor(y / BLOCK) * BLOCK };
        this.#bounds = enclose(this.#bounds, square(corner, BLOCK));
      }
    }
    if (this.#bounds && this.#bounds !== before) this.stage.showOpenGround(this.#bounds);
  }
}

function noticeOf(name: string | null, served: MapInfo | undefined, units: readonly Unit[]) {
  if (!name) return "";
  if (!served) return `The recorder has no map called “${name}”, so this is open ground.`;
  return units.some(({ mapHash }) => mapHash && mapHash !== served.hash)
    ? `These walks were made on another version of “${name}”, so its walls may differ.`
    : "";
}
