import { type Cell, cellText } from "../../base/decoder.js";
import { byId, element } from "../../base/dom.js";
import { square } from "../../base/geometry.js";
import { attempt } from "../../base/notices.js";
import { counted, decimal, listed } from "../../base/text.js";
import { drawPath } from "../../canvas/overlays.js";
import { INK } from "../../canvas/palette.js";
import type { Pen } from "../../canvas/pen.js";
import { costText, terrainsOf, tileOf } from "../../map/grid-map.js";
import { post } from "../../server/api.js";
import { pathOf, type Tile, type TravelStage } from "../../server/messages.js";
import { explain, FOUND } from "../../server/outcomes.js";
import { mapSelect } from "../../session/controls.js";
import type { Session } from "../../session/session.js";
import { agentOf, goalOf } from "../../session/settings.js";
import { drawGoalRange } from "../goal-range.js";
import type { Answer, Marker, Mode } from "../mode.js";
import type { Walker } from "../play/walker.js";
import { lengthOf, routeAnswer } from "../routes.js";

const ENDS = [
  { name: "start", map: "fromMap", cell: "from" },
  { name: "goal", map: "toMap", cell: "to" },
] as const;

type End = (typeof ENDS)[number];

/** The agent's own cost for a terrain, as it is sent and as the user is told of it. */
interface OwnCost {
  readonly tile: Partial<Tile>;
  readonly text: string;
}

/** A way across the served maps. It draws the stages that are on the map on show. */
export class TravelMode implements Mode {
  #chosenStage = 0;

  constructor(
    private readonly session: Session,
    private readonly walker: Walker,
  ) {
    for (const end of ENDS) this.#bindMap(end);
  }

  get markers(): Marker[] {
    const { settings, key } = this.session;
    return ENDS.map((end) => ({
      name: end.name,
      cell: settings[end.map] === key ? settings[end.cell] : undefined,
      size: end.name === "start" ? settings.size : 1,
      place: (cell) => this.#place(end, cell),
    }));
  }

  async ask(): Promise<Answer> {
    const { session, walker } = this;
    if (!session.map.world?.map)
      return { headline: "A Travel is between served maps. Choose one above.", tone: "plain" };
    for (const end of ENDS) {
      if (!session.settings[end.map]) this.#place(end, session.settings[end.name]);
    }
    walker.reset();
    const { settings, map } = session;
    const costs = this.#costs();
    const note = noteOn(costs);
    const { reply, milliseconds } = await post("travel", this.#request(costs));
    const { outcome, stages = [], cost = 0 } = reply;
    if (outcome !== FOUND) return { headline: `No way: ${explain(outcome)}.`, tone: "bad", note };

    const here = stages.filter((stage) => stage.map === map.name);
    const chosen = here.find((stage) => stage === stages[this.#chosenStage]) ?? here[0];
    const { size } = settings;
    return {
      headline: `${counted(stages.length, "stage")} to ${settings.toMap}, at a cost of ${decimal(cost)}`,
      tone: "good",
      note,
      list: stages.map((stage, index) => this.#itemOf(stage, index, stage === chosen)),
      cast: chosen && routeAnswer(chosen.route, { map, size, milliseconds, walker }).cast,
      draw: (pen) => {
        for (const stage of here) drawStage(pen, stage, stages.indexOf(stage), size);
      },
    };
  }

  draw(pen: Pen): void {
    const { settings, key } = this.session;
    if (settings.toMap === key) drawGoalRange(pen, settings, settings.to);
  }

  /** A Travel has one agent, so it takes the costs that were set on any map to them all. */
  #costs(): OwnCost[] {
    const { session } = this;
    const costs = session.catalog.maps.flatMap(({ name: map, tiles = [] }) =>
      session.placedOn(map).tiles.map(({ value, cost }) => {
        const label = terrainsOf(tiles, [value]).get(value)?.name ?? "";
        // The same value may be another terrain on the next map, so a name is better.
        const name = tiles.find((tile) => (tile.value ?? 0) === value)?.name;
        const tile = { ...tileOf({ value, cost }), ...(name && { value: undefined, name }) };
        return { tile, text: `${label} (${costText(cost)}, set on “${map}”)` };
      }),
    );
    // Where two maps set the same terrain, the later one's cost holds.
    return [...new Map(costs.map((own) => [own.tile.name ?? own.tile.value, own])).values()];
  }

  /** Each map has the doors that it was left with. */
  #request(costs: readonly OwnCost[]): object {
    const { settings, catalog } = this.session;
    return {
      agent: { ...agentOf(settings), tiles: costs.map(({ tile }) => tile) },
      fromMap: settings.fromMap,
      start: settings.from,
      toMap: settings.toMap,
      goal: goalOf(settings, settings.to),
      worlds: catalog.maps
        .map(({ name }) => ({ map: name, patches: this.session.placedOn(name).patches }))
        .filter(({ patches }) => patches.length > 0),
    };
  }

  #itemOf({ map, route, link }: TravelStage, index: number, isChosen: boolean): HTMLElement {
    const path = pathOf(route);
    const then = link ? `, then ${link.name ?? link.kind ?? "a link"}` : "";
    const walk = path ? `${lengthOf(path)} to ${cellText(path.goal)}` : "";
    const onclick = (): void => {
      this.#chosenStage = index;
      void attempt(() => this.session.switchTo(map));
    };
    const label = [element("b", {}, `${index + 1} ${map}`), ` ${walk}${then}`];
    return element(
      "li",
      {},
      element("button", { onclick, ariaCurrent: isChosen ? "step" : null }, ...label),
    );
  }

  #place(end: End, cell: Cell): void {
    this.session.update({ [end.map]: this.session.key, [end.cell]: cell });
  }

  #bindMap(end: End): void {
    const { session } = this;
    const select = byId(`${end.cell}-map`, "select");
    const show = mapSelect(select);
    select.addEventListener("change", () => {
      const name = select.value;
      void attempt(async () => {
        await session.switchTo(name);
        if (session.key === name) this.#place(end, session.settings[end.name]);
      });
    });
    session.onChange(() => {
      const names = session.catalog.maps.map(({ name }) => name);
      if (session.settings.mode === "travel") show(names, session.settings[end.map]);
    });
  }
}

function noteOn(costs: readonly OwnCost[]): string {
  const all = listed(costs.map(({ text }) => text));
  return all && `On every map, the agent has its own ${all}.`;
}

function drawStage(pen: Pen, { route, link }: TravelStage, index: number, size: number): void {
  const path = pathOf(route);
  if (!path) return;
  drawPath(pen, path, size, INK.path);
  if (index > 0) pen.badge(square(path.start, size), INK.link, String(index + 1));
  if (link) pen.badge(square(path.goal, size), INK.link, "»");
}
