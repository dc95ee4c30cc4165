import type { Cell } from "../base/decoder.js";
import { contains } from "../base/geometry.js";
import { Draft } from "../editor/draft.js";
import { draftWorld } from "../editor/draft-world.js";
import { blankFile } from "../editor/map-file.js";
import { fetchMap, type GridMap, openCellNear } from "../map/grid-map.js";
import { post, type Received } from "../server/api.js";
import { Catalog } from "../server/catalog.js";
import type { Replies } from "../server/messages.js";
import { followDoors } from "./doors.js";
import { agentOf, DEFAULTS, type Placed, placedPart, type Settings } from "./settings.js";

/** An answer does not depend on these. */
const LOOKS: readonly string[] = ["view", "speed"] satisfies (keyof Settings)[];
/** A served map always has a name. */
export const DRAFT_KEY = "";

/** What was on a map, and the version of the map that it was put on, if that has been seen. */
interface Left {
  readonly placed: Placed;
  readonly version?: Pick<GridMap, "revision" | "areas">;
}

/** The map on show and the settings, which every mode shares. */
export class Session {
  readonly catalog = new Catalog();
  settings = DEFAULTS;
  /** Kept while another map is shown. With no other, it is the one on show. */
  draft = new Draft("new map", blankFile(1024, 576, 32));
  /** The map that is being fetched, to take the place of this one. */
  opening?: string;
  /** A map that was wanted, and that is shown as soon as the server has it. "" stands for any. */
  missing?: string;
  /** Is called just before the user goes to another map. */
  beforeSwitch?: () => void;
  #fetched?: GridMap;
  /** What was on each map when it was left. */
  readonly #left = new Map<string, Left>();
  readonly #listeners: ((changesAnswer: boolean) => void)[] = [];
  #ticket = 0;
  /** The latest address. An earlier one is dropped if the server answers it later. */
  #addressed?: Settings;

  get map(): GridMap {
    return this.#fetched ?? this.draft.map;
  }

  get showsDraft(): boolean {
    return !this.#fetched;
  }

  /** Tells the map on show from the others. Its versions share it. */
  get key(): string {
    return this.#fetched?.name ?? DRAFT_KEY;
  }

  placedOn(key: string): Placed {
    return this.#leftOn(key).placed;
  }

  onChange(listener: (changesAnswer: boolean) => void): void {
    this.#listeners.push(listener);
  }

  /** With no changes, it says that something besides the settings has changed. */
  update(changes: Partial<Settings> = {}): void {
    this.settings = { ...this.settings, ...changes };
    const names = Object.keys(changes);
    const changesAnswer = names.length === 0 || names.some((name) => !LOOKS.includes(name));
    for (const listener of this.#listeners) listener(changesAnswer);
  }

  /** Goes where an address says. If the server lacks that map, it shows the first, as it was left. */
  async open(settings: Settings): Promise<void> {
    this.#addressed = settings;
    await this.catalog.refresh();
    if (settings !== this.#addressed) return;
    const { map: wanted, draft } = settings;
    const served = this.catalog.find(wanted) ?? this.catalog.maps[0];
    const key = draft ? DRAFT_KEY : (served?.name ?? DRAFT_KEY);
    const isAsWanted = !draft && (wanted ? key === wanted : key !== DRAFT_KEY);
    if (!isAsWanted && wanted) this.#left.set(wanted, { placed: placedPart(settings) });
    const placed = isAsWanted ? settings : this.placedOn(key);
    const missing = isAsWanted || draft ? undefined : wanted;
    await this.#go(key, { ...settings, ...placedPart(placed) }, missing);
  }

  /** Goes to a served map or the draft, as it was left. */
  switchTo(key: string): Promise<void> {
    return this.#go(key, undefined, undefined, true);
  }

  /** Shows a map that is not served by name, such as one that was put. */
  visit(map: GridMap): void {
    this.#cancelOpening();
    this.beforeSwitch?.();
    this.missing = undefined;
    this.#show(map, { ...this.settings, ...this.placedOn(map.name) });
  }

  /** Replaces the draft, and shows it. */
  beginDraft(draft: Draft, placed: Placed = DEFAULTS): void {
    this.#cancelOpening();
    if (!this.showsDraft) this.beforeSwitch?.();
    this.draft = draft;
    this.missing = undefined;
    this.#show(undefined, { ...this.settings, ...placedPart(placed) });
  }

  /** Brings the map on show, and the doors of the others, into line with the catalogue. */
  async catchUp(): Promise<void> {
    await this.#catchUpShown();
    await this.#catchUpLeft();
  }

  /** Asks about the map on show, with its doors, for the agent. */
  async ask<Route extends "find" | "reach" | "check" | "view" | "pick" | "plan">(
    route: Route,
    question: object,
  ): Promise<Received<Replies[Route]>> {
    const { map, settings } = this;
    const { patches } = settings;
    const request = { ...(route === "view" ? {} : { agent: agentOf(settings) }), ...question };
    // By its hash too, so that the answer is about the walls that are drawn.
    const world = map.world
      ? { ...versionOf(map), patches }
      : draftWorld(this.draft, patches, request, this.catalog);
    return post(route, { world, ...request });
  }

  async #catchUpShown(): Promise<void> {
    const { catalog, missing, key } = this;
    const stale = this.#fetched;
    if (this.opening !== undefined) return;
    const arrived = missing ? catalog.find(missing) : catalog.maps[0];
    if (missing !== undefined && arrived && (stale ?? this.draft.isUntouched))
      return this.#go(arrived.name);
    if (!stale?.world?.map) return;
    const served = catalog.find(key);
    if (!served) return this.#go(catalog.maps[0]?.name ?? DRAFT_KEY, undefined, key);
    if (served.revision === stale.revision) return;
    const fresh = await fetchMap(key);
    if (this.#fetched !== stale || fresh.revision === stale.revision) return;
    this.#show(fresh, { ...this.settings, ...this.#carriedTo(fresh) });
  }

  /** A Travel obeys the doors of maps that are not on show. */
  async #catchUpLeft(): Promise<void> {
    for (const [key, left] of this.#left) {
      const served = this.catalog.find(key);
      const { placed, version } = left;
      if (key === this.key || !served || !version || placed.patches.length === 0) continue;
      if (served.revision === version.revision) continue;
      const fresh = await fetchMap(key);
      if (this.#leftOn(key) !== left || fresh.revision === version.revision) continue;
      this.#left.set(key, leftOf(this.#carriedTo(fresh), fresh));
      this.update();
    }
  }

  #leftOn(key: string): Left {
    if (key === this.key) return leftOf(this.settings, this.map);
    return this.#left.get(key) ?? { placed: placedPart(DEFAULTS) };
  }

  /** What was on a served map, with its shut doors where this version has them. */
  #carriedTo(fresh: GridMap): Placed {
    const { placed, version = fresh } = this.#leftOn(fresh.name);
    return { ...placed, patches: followDoors(placed.patches, version, fresh) };
  }

  #cancelOpening(): void {
    this.#ticket++;
    this.opening = undefined;
  }

  async #go(key: string, settings?: Settings, missing?: string, isSwitch = false): Promise<void> {
    const ticket = ++this.#ticket;
    let map: GridMap | undefined;
    try {
      this.opening = key;
      this.update();
      map = key === DRAFT_KEY ? undefined : await fetchMap(key);
    } catch (error) {
      if (ticket !== this.#ticket) return;
      this.#cancelOpening();
      this.update();
      throw error;
    }
    if (ticket !== this.#ticket) return;
    if (isSwitch && key !== this.key) this.beforeSwitch?.();
    this.missing = missing;
    this.opening = undefined;
    const placed = map ? this.#carriedTo(map) : this.placedOn(key);
    this.#show(map, settings ?? { ...this.settings, ...placed });
  }

  #show(fetched: GridMap | undefined, settings: Settings): void {
    this.#left.set(this.key, this.#leftOn(this.key));
    this.#fetched = fetched;
    const { map } = this;
    const onMap = (cell: Cell, across: number) =>
      contains(map, cell)
        ? cell
        : openCellNear(map, { x: Math.floor(map.width * across), y: Math.floor(map.height / 2) });
    // Hexagons refuse any other.
    const { size, movement } = map.tiling.hexagons ? DEFAULTS : settings;
    this.update({
      ...settings,
      size,
      movement,
      map: this.key,
      draft: this.showsDraft,
      start: onMap(settings.start, 0.1),
      goal: onMap(settings.goal, 0.9),
    });
  }
}

function leftOf(placed: Placed, { revision, areas }: GridMap): Left {
  return { placed: placedPart(placed), version: { revision, areas } };
}

/** Names exactly this version of a fetched map. */
export function versionOf({ world, hash }: GridMap) {
  return world?.data ? world : { ...world, mapHash: hash };
}
