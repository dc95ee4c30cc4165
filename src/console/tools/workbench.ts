import { drawBarriers } from "../canvas/barriers.js";
import { bindControls } from "../session/controls.js";
import { byId } from "../base/dom.js";
import { bindAreaList } from "../session/doors.js";
import { EditMode } from "../editor/edit.js";
import { addressKeeper, formatFragment, parseFragment } from "../base/fragment.js";
import { bindGestures } from "../canvas/gestures.js";
import { latestOnly } from "../base/latest.js";
import { bindLegend } from "../session/legend.js";
import { MapTool } from "./pointer.js";
import type { Mode } from "./mode.js";
import { attempt } from "../base/notices.js";
import { drawAreaNames, drawAreas, drawLinks, drawPatches } from "../canvas/overlays.js";
import { PasteMode } from "./paste.js";
import { bindCopyToken, showAnswer } from "./answer-card.js";
import { PathMode } from "./path.js";
import type { Pen } from "../canvas/pen.js";
import { RangeMode } from "./range.js";
import { Session } from "../session/session.js";
import { FIELDS, type Settings } from "../session/settings.js";
import { Stage } from "../canvas/stage.js";
import { Walker } from "./walker.js";

const session = new Session();
const stage = new Stage(byId("map", "canvas"), drawScene);
const walker = new Walker(session, () => stage.redraw());
const paths = new PathMode(session, walker);
const modes: Record<Settings["mode"], Mode> = {
  path: paths,
  range: new RangeMode(session),
  paste: new PasteMode(session, walker),
  edit: new EditMode(session, stage, paths),
};
const mode = () => modes[session.settings.mode];

// A draft is not in the address, so nor is anything that is placed on it.
const keepAddress = addressKeeper(() =>
  formatFragment<Settings>(
    FIELDS,
    session.showsDraft ? session.portableSettings : session.settings,
  ),
);

const tool = new MapTool(session, stage, mode, () => {
  // Not an update: the server has nothing new to say.
  session.settings = { ...session.settings, view: stage.viewport.chosen };
  stage.redraw();
  keepAddress();
});

function drawScene(pen: Pen): void {
  const { map, settings } = session;
  drawAreas(pen, map);
  drawLinks(pen, map);
  drawPatches(pen, map, settings.patches);
  mode().draw(pen, tool.pointed);
  drawBarriers(pen, map);
  drawAreaNames(pen, map);
  tool.draw(pen);
  walker.draw(pen);
}

async function askServer(): Promise<void> {
  try {
    await mode().refresh();
  } catch (error) {
    walker.offer(undefined);
    showAnswer("No answer.", "bad");
    throw error;
  } finally {
    stage.redraw();
  }
}

function openAddress(): void {
  const settings = parseFragment<Settings>(FIELDS, location.hash);
  void attempt(() => session.open(settings));
}

const refresh = latestOnly(() => attempt(askServer));
session.onChange(() => {
  byId("panel", "aside").hidden = false;
  stage.viewport.chosen = session.settings.view;
  stage.show(session.map);
  keepAddress();
  refresh();
});
bindControls(session);
bindLegend(session);
bindAreaList(session);
bindCopyToken();
bindGestures(stage.canvas, stage.viewport, tool);
addEventListener("hashchange", openAddress);
openAddress();
