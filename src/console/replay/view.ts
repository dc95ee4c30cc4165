// The page on a recorder.

import { byId, setOutput } from "../base/dom.js";
import { addressKeeper, formatFragment, parseFragment } from "../base/fragment.js";
import { attempt } from "../base/notices.js";
import { bindGestures } from "../canvas/gestures.js";
import { colourOfUnit } from "../canvas/palette.js";
import { Stage } from "../canvas/stage.js";
import { getInfo } from "../server/api.js";
import { Backdrop } from "./backdrop.js";
import { Crowd } from "./crowd.js";
import { bindGapCard } from "./gap-card.js";
import { fetchMatches, type Matches, mostRecent } from "./matches.js";
import { NameList } from "./name-list.js";
import { type Choices, FIELDS, Spectator } from "./spectator.js";
import type { Moment } from "./timeline.js";
import { bindTransport } from "./transport.js";
import { showAwaitedUnit, showUnit } from "./unit-card.js";

const POLL_MS = 2000;

const spectator = new Spectator();
const stage = new Stage(byId("map", "canvas"), (pen) => crowd.draw(pen));
const backdrop = new Backdrop(stage, showMoment);
const crowd = new Crowd(
  stage,
  (unit) => choose({ unit }),
  () => choose({ view: stage.viewport.chosen }),
);
const showTransport = bindTransport(spectator);
const showGaps = bindGapCard(spectator);
const keepAddress = addressKeeper(() => formatFragment<Choices>(FIELDS, spectator.shared));

const matchList = new NameList(byId("match-picker", "select"), (match) =>
  open({ ...parseFragment<Choices>(FIELDS, ""), match }),
);
const mapList = new NameList(byId("ground-picker", "select"), (map) => choose({ map, view: null }));
const unitList = new NameList(
  byId("units", "select"),
  (unit) => choose({ unit }),
  (option) => option.style.setProperty("--unit", colourOfUnit(option.value)),
);

let matches: Matches = new Map();
/** A recorder does not list a match's maps, so these are the ones seen so far. */
const mapsSeen = new Set<string>();
let shown: Moment | undefined;

function open(choices: Choices): void {
  mapsSeen.clear();
  spectator.open(choices.match ? matches.get(choices.match) : mostRecent(matches), choices);
  choose({});
}

function choose(changes: Partial<Choices>): void {
  Object.assign(spectator.choices, changes);
  stage.viewport.chosen = spectator.choices.view;
  matchList.show(matches.keys(), spectator.choices.match);
  showMoment();
  showGaps();
  keepAddress();
}

function showMoment(): void {
  const { choices, moment } = spectator;
  const everyone = moment?.units ?? [];
  for (const { map } of everyone) mapsSeen.add(map);
  const selected = everyone.find(({ name }) => name === choices.unit);
  choices.map ??= (selected ?? everyone[0])?.map ?? null;
  if (choices.map !== null) mapsSeen.add(choices.map);
  crowd.units = everyone.filter(({ map }) => map === choices.map);
  crowd.selected = selected?.map === choices.map ? selected : undefined;

  backdrop.show(choices.match, choices.map, crowd.units);
  byId("ground-choice", "label").hidden = mapsSeen.size < 2;
  mapList.show(mapsSeen, choices.map);
  unitList.show(
    crowd.units.map(({ name }) => name),
    choices.unit,
  );
  setOutput("unit-count", moment ? crowd.units.length.toLocaleString("en") : "–");
  if (moment) showUnit(choices.unit, crowd.selected, stage.viewport.map.yUp);
  else showAwaitedUnit(choices.unit);
  stage.redraw();
  shown = moment;
}

function animate(): void {
  requestAnimationFrame(animate);
  spectator.advance();
  showTransport();
  if (spectator.moment !== shown) showMoment();
}

async function refreshLists(): Promise<void> {
  const [info, listed] = await Promise.all([getInfo(), fetchMatches()]);
  backdrop.served = info.maps ?? [];
  matches = listed;
  spectator.listed = true;
  const { source, choices } = spectator;
  const match = matches.get(choices.match);
  if (source && match) {
    source.match = match;
    choose({});
  } else {
    open(choices);
  }
}

async function poll(): Promise<void> {
  await attempt(refreshLists);
  setTimeout(() => void poll(), POLL_MS);
}

function openAddress(): void {
  open(parseFragment<Choices>(FIELDS, location.hash));
}

bindGestures(stage.canvas, stage.viewport, crowd);
for (const type of ["click", "input", "keydown"]) addEventListener(type, keepAddress);
addEventListener("hashchange", openAddress);
openAddress();
void poll();
animate();
