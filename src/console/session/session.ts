import { type Answer, getInfo, post } from "../server/api.js";
import type { Cell } from "../base/decoder.js";
import { Draft } from "../editor/draft.js";
import { draftWorld } from "../editor/draft-world.js";
import { contains } from "../base/geometry.js";
import { fetchMap, type GridMap, openCellNear } from "../map/grid-map.js";
import type { InfoReply, Replies } from "../server/messages.js";
import { remark } from "../base/notices.js";
import { agentOf, DEFAULTS, type Settings } from "./settings.js";

/** The map and settings that every mode shares. */
export class Session {
  settings = DEFAULTS;
  info: InfoReply = {};
  /** Kept while another map is shown. Until a served map arrives, it is the one on show. */
  draft = Draft.blank(1024, 576, 32);
  map = this.draft.map;
  readonly #listeners: (() => void)[] = [];
  #mapsWanted = 0;

  get showsDraft(): boolean {
    return this.map === this.draft.map;
  }

  /** These settings, less all that belongs to the map on show. */
  get portableSettings(): Settings {
    const { map, start, goal, patches, tiles, view } = DEFAULTS;
    return { ...this.settings, map, start, goal, patches, tiles, view };
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** With no changes, it says that the draft's cells have changed. */
  update(changes: Partial<Settings> = {}): void {
    this.settings = { ...this.settings, ...changes };
    for (const listener of this.#listeners) listener();
  }

  /** Shows the served map that `settings` names, or else the first. */
  async open(settings: Settings): Promise<void> {
    const ticket = ++this.#mapsWanted;
    this.info = await getInfo();
    const served = this.info.maps?.find(({ name }) => name === settings.map) ?? this.info.maps?.[0];
    const map = served ? await fetchMap(served.name) : this.draft.map;
    if (ticket !== this.#mapsWanted) return;
    if (settings.map && settings.map !== served?.name)
      remark(`This server has no map called “${settings.map}”.`);
    this.show(map, settings);
  }

  show(map: GridMap, settings: Settings): void {
    this.#mapsWanted++;
    this.map = map;
    const placed = (cell: Cell, across: number) =>
      contains(map, cell)
        ? cell
        : openCellNear(map, { x: Math.floor(map.width * across), y: Math.floor(map.height / 2) });
    // Hexagons refuse any other.
    const { size, movement } = map.tiling.hexagons ? DEFAULTS : settings;
    this.update({
      ...settings,
      size,
      movement,
      map: map.name,
      start: placed(settings.start, 0.1),
      goal: placed(settings.goal, 0.9),
    });
  }

  /** Asks about the map on show, for the agent. There is no answer if another map has taken its place. */
  async ask<Route extends "find" | "reach" | "check">(
    route: Route,
    question: object,
  ): Promise<Answer<Replies[Route]> | undefined> {
    const { map, settings, showsDraft } = this;
    const { patches } = settings;
    const request = { agent: agentOf(settings), ...question };
    const world = showsDraft
      ? draftWorld(this.draft, patches, request, this.info)
      : { map: map.name, patches };
    const answer = await post(route, { world, ...request });
    if (!showsDraft && answer.mapHash !== map.hash) await this.#reload(map);
    return this.map === map ? answer : undefined;
  }

  async #reload(stale: GridMap): Promise<void> {
    const fresh = await fetchMap(stale.name);
    if (this.map === stale && fresh.hash !== stale.hash) this.show(fresh, this.settings);
  }
}
