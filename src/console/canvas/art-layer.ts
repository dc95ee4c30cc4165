import { byId, setOutput } from "../base/dom.js";
import { latestOnly } from "../base/latest.js";
import { messageOf } from "../base/text.js";
import { type Art, fetchArt } from "../map/art.js";
import type { GridMap } from "../map/grid-map.js";

/** Keeps the art of one served map, and the switch that turns it off. */
export class ArtLayer {
  readonly #switch = byId("art", "input");
  readonly #refresh = latestOnly(() => this.#fetch());
  #map?: GridMap;
  #art?: Art;
  /** Of the server's files. Replicas differ in it, so one that was seen before is no change. */
  readonly #stamps = new Set<string>();
  #isDue = false;

  constructor(private readonly changed: () => void) {
    this.#switch.addEventListener("input", () => {
      this.#refresh();
      changed();
    });
  }

  /** The art to draw for this map now. It fetches any that is lacking or out of date. */
  of(map: GridMap | undefined, stamp = ""): Art | undefined {
    if (map?.name !== this.#map?.name || map?.hash !== this.#map?.hash) {
      this.#show(undefined, "");
      this.#stamps.clear();
    }
    this.#map = map;
    if (!this.#stamps.has(stamp)) {
      this.#stamps.add(stamp);
      this.#isDue = true;
    }
    if (this.#isDue) this.#refresh();
    return this.#switch.checked ? this.#art : undefined;
  }

  async #fetch(): Promise<void> {
    const map = this.#map;
    if (!map?.world?.map || !this.#isDue || !this.#switch.checked) return;
    this.#isDue = false;
    const isCurrent = () => map.name === this.#map?.name && map.hash === this.#map.hash;
    if (!this.#art) this.#show(undefined, "loading");
    try {
      const art = await fetchArt(map);
      if (isCurrent()) this.#show(art, art ? "" : "none");
    } catch (error) {
      // A broken save leaves the last good version in service, and so its art too.
      if (isCurrent() && !this.#art) this.#show(undefined, "failed", messageOf(error));
    }
    this.changed();
  }

  #show(art: Art | undefined, state: string, cause = ""): void {
    this.#art = art;
    setOutput("art-state", state && `(${state})`);
    byId("art-state", "output").title = cause;
  }
}
