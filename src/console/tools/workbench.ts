// The page on a path server.

import { byId } from "../base/dom.js";
import { addressKeeper, formatFragment, keepInHistory, parseFragment } from "../base/fragment.js";
import { attempt } from "../base/notices.js";
import { ArtLayer } from "../canvas/art-layer.js";
import { bindGestures } from "../canvas/gestures.js";
import { drawAreaNames, drawPatches } from "../canvas/overlays.js";
import type { Pen } from "../canvas/pen.js";
import { Stage } from "../canvas/stage.js";
import { EditMode } from "../editor/mode.js";
import { bindControls } from "../session/controls.js";
import { bindAreaList } from "../session/doors.js";
import { faultsOf } from "../session/faults.js";
import { bindLegend } from "../session/legend.js";
import { Session } from "../session/session.js";
import { costOf, DEFAULTS, FIELDS, placedPart, type Settings } from "../session/settings.js";
import { watchServer } from "../session/watch.js";
import { bindCopyToken, showAnswer } from "./answer-card.js";
import { Asker } from "./asker.js";
import type { Answer, Mode } from "./mode.js";
import { GroupMode } from "./modes/group.js";
import { PathMode } from "./modes/path.js";
import { FlowMode, RangeMode } from "./modes/reach.js";
import { TravelMode } from "./modes/travel.js";
import { ViewMode } from "./modes/view.js";
import { PasteMode } from "./paste/mode.js";
import { Player } from "./play/player.js";
import { Walker } from "./play/walker.js";
import { Pointer } from "./pointer.js";

/** Browsers refuse an address that is very long. */
const MOST_SHARED_TEXT = 100_000;

const session = new Session();
const stage = new Stage(byId("map", "canvas"), drawScene);
const redraw = () => stage.redraw();
const art = new ArtLayer(showScene);
const asker = new Asker(ask, showScene);
const player = new Player(redraw);
const walker = new Walker();
const paths = new PathMode(session, player, walker);
const modes: Record<Settings["mode"], Mode> = {
  path: paths,
  range: new RangeMode(session),
  flow: new FlowMode(session),
  view: new ViewMode(session),
  travel: new TravelMode(session, walker),
  group: new GroupMode(session, player, redraw),
  paste: new PasteMode(session, player, walker),
  edit: new EditMode(session, stage, paths),
};
const mode = () => modes[session.settings.mode];
const pointer = new Pointer(session, stage, mode);
const keepAddress = addressKeeper(address);
let hasOpened = false;
let scene = "";
let carded: Answer | undefined;

/** A draft is not in the address, so nor is anything that is placed on it. */
function address(): string {
  const { settings, showsDraft, missing, draft } = session;
  const pasted = settings.pasted.length > MOST_SHARED_TEXT ? "" : settings.pasted;
  const placed = showsDraft ? placedPart(DEFAULTS) : {};
  const isDraft = showsDraft && (missing === undefined || !draft.isUntouched);
  return formatFragment<Settings>(FIELDS, { ...settings, ...placed, pasted, draft: isDraft });
}

function ask(): Promise<Answer> | undefined {
  if (session.opening !== undefined) return undefined;
  const [fault] = Object.values(faultsOf(session));
  return fault ? Promise.resolve({ headline: `${fault}.`, tone: "bad" }) : mode().ask();
}

function showScene(): void {
  const { answer, isSettled } = asker;
  const { map, showsDraft, draft, catalog, settings } = session;
  stage.show(answer.ground ?? map, art.of(showsDraft ? draft.source : map, catalog.report.stamp));
  player.offer(isSettled ? answer.cast : undefined, settings.speed);
  byId("answer", "section").setAttribute("aria-busy", String(!isSettled));
  byId("panel", "aside").classList.toggle("own-request", Boolean(mode().hasOwnRequest));
  if (answer !== carded) showAnswer((carded = answer));
}

function drawScene(pen: Pen): void {
  const { map, settings } = session;
  const { answer } = asker;
  if (!mode().hasOwnRequest)
    drawPatches(pen, map, settings.patches, (tile) => costOf(map, settings.tiles, tile));
  answer.draw?.(pen);
  mode().draw?.(pen, pointer.pointed);
  drawAreaNames(pen, map);
  pointer.draw(pen);
  player.draw(pen, answer.cast);
}

function changed(changesAnswer: boolean): void {
  hasOpened ||= session.opening === undefined && (session.settings.draft || !session.showsDraft);
  if (!hasOpened) return;
  byId("panel", "aside").hidden = false;
  stage.viewport.chosen = session.settings.view;
  const before = scene;
  scene = JSON.stringify([session.settings.mode, session.key]);
  if (scene !== before) {
    walker.reset();
    player.rewind();
  }
  if (changesAnswer) asker.askAgain(scene);
  showScene();
  if (session.opening === undefined) keepAddress();
}

async function openAddress(): Promise<void> {
  const settings = parseFragment<Settings>(FIELDS, location.hash);
  await attempt(() => session.open(settings));
}

session.beforeSwitch = () => keepInHistory(address());
session.onChange(changed);
bindControls(session);
bindLegend(session);
bindAreaList(session);
bindCopyToken();
bindGestures(stage.canvas, stage.viewport, pointer);
addEventListener("hashchange", () => void openAddress());
// With the files' stamp known, the watch does not take its first look for a save, and ask everything
// again. If the server does not answer, opening the address says so.
void Promise.allSettled([session.catalog.poll()])
  .then(openAddress)
  .then(() => watchServer(session));
