// A pasted path that brings its own agent and changes to the map.

import { middle, square } from "../../base/geometry.js";
import { counted, decimal, listed, present } from "../../base/text.js";
import { drawFaintPath, drawPatches, drawUnit } from "../../canvas/overlays.js";
import { INK } from "../../canvas/palette.js";
import type { Pen } from "../../canvas/pen.js";
import { BLOCKED, type GridMap, withBarriers } from "../../map/grid-map.js";
import { post } from "../../server/api.js";
import {
  cellOf,
  type Pasted,
  pathMessage,
  pathOf,
  type Question,
  rectOf,
} from "../../server/messages.js";
import { MALFORMED } from "../../server/outcomes.js";
import { versionOf } from "../../session/session.js";
import { costOf } from "../../session/settings.js";
import type { Answer } from "../mode.js";
import type { Walker } from "../play/walker.js";
import { bareVerdict, routeAnswer, verdictAnswer } from "../routes.js";

/** Checks a description's path, or asks a log entry's request again. `time` is the game's. */
export async function askOwnRequest(
  pasted: Pasted,
  map: GridMap,
  walker: Walker,
  time: number,
): Promise<Answer> {
  const own = pasted.find ?? pasted.check ?? {};
  const { patches, occupied, barriers } = own.world ?? {};
  const named = { map: undefined, mapHash: undefined, data: undefined, indexed: undefined };
  const question = { ...own, world: { ...own.world, ...named, ...versionOf(map) } };
  const { answer, now } = await (pasted.logged && pasted.find ? find : check)(
    pasted,
    question,
    map,
    walker,
  );
  await walker.redirect(time, async (rest) => {
    const agent = { ...own.agent, leaveBlockedStart: true };
    const request = { world: question.world, agent, paths: [pathMessage(rest)] };
    return (await post("check", request)).reply.verdicts[0];
  });
  const brought = present([
    own.agent ? "its own agent" : "the default agent",
    patches && counted(patches.length, "patch", "patches"),
    barriers && counted(barriers.length, "barrier"),
    occupied && counted(occupied.length / 2, "unit"),
  ]);
  const isOtherVersion = pasted.mapHash && pasted.mapHash !== map.hash;
  const note = present([
    `On “${map.name}”, with ${listed(brought)}.`,
    isOtherVersion && "It was found on another version of the map.",
    pasted.logged && loggedText(pasted.logged, now),
  ]);
  return {
    ...answer,
    note: note.join(" "),
    ground: withBarriers(map, barriers),
    draw: (pen) => {
      drawChanges(pen, map, own);
      answer.draw?.(pen);
    },
  };
}

/** The answer, and its outcome or fault and its cost to compare with a log's. */
interface Asked {
  readonly answer: Answer;
  readonly now: { readonly result: string; readonly cost: number };
}

async function check(pasted: Pasted, own: Question, map: GridMap, walker: Walker): Promise<Asked> {
  const { world, agent } = own;
  const message = pasted.path ?? own.paths?.[0];
  if (!message) throw new Error("The entry has no path.");
  const { reply, milliseconds } = await post("check", { world, agent, paths: [message] });
  const [verdict] = reply.verdicts;
  const size = agent?.size ?? 1;
  // The decoder refuses a malformed path, so that is judged and not drawn.
  const path = verdict.fault === MALFORMED ? undefined : pathOf({ path: message });
  const answer = path
    ? verdictAnswer(path, verdict, { map, size, milliseconds, walker })
    : bareVerdict(cellOf(message.start), cellOf(message.goal), verdict);
  return { answer, now: { result: verdict.fault, cost: verdict.cost ?? 0 } };
}

async function find(pasted: Pasted, own: Question, map: GridMap, walker: Walker): Promise<Asked> {
  const index = pasted.logged?.index ?? 0;
  const { reply, milliseconds } = await post("find", own);
  const route = reply.routes[index] ?? reply.routes[0];
  const size = own.agent?.size ?? 1;
  const answer = routeAnswer(route, { map, size, milliseconds, walker });
  const logged = pathOf(pasted);
  const draw = (pen: Pen): void => {
    answer.draw?.(pen);
    if (logged && logged.toToken() !== answer.facts?.path.toToken())
      drawFaintPath(pen, logged, size, INK.dark);
    for (const goal of (own.goals ?? []).map(rectOf)) {
      pen.outline(goal, INK.goal);
      pen.badge({ ...goal, x: middle(goal).x - 0.5, width: 1 }, INK.goal, "G");
    }
    pen.badge(square(cellOf(own.starts?.[index]), size), INK.start, "S");
  };
  return { answer: { ...answer, draw }, now: { result: route.outcome, cost: route.cost ?? 0 } };
}

function loggedText(logged: NonNullable<Pasted["logged"]>, now: Asked["now"]): string {
  const { result, tag, time, cost } = logged;
  const isSame =
    now.result.toLowerCase().replaceAll("_", "-").endsWith(`-${result}`) &&
    Math.abs((cost ?? 0) - now.cost) < 1e-6;
  const entry = `Logged ${tag && `for “${tag}” `}at ${time} as ${result}`;
  const price = cost === undefined ? "" : `, cost ${decimal(cost)}`;
  return `${entry}${price}: ${isSame ? "the same as now" : "the answer has changed"}.`;
}

function drawChanges(pen: Pen, map: GridMap, { world = {}, agent = {} }: Question): void {
  const { patches = [], occupied = [] } = world;
  const terrains = [...map.terrains.values()];
  const meanings = (agent.tiles ?? []).map(({ name, value = 0, blocked, cost = 1 }) => ({
    value: terrains.find((terrain) => terrain.name === name)?.value ?? value,
    cost: blocked ? BLOCKED : cost,
  }));
  const whole = patches.map((patch) => ({ tile: 0, ...patch, ...rectOf(patch) }));
  drawPatches(pen, map, whole, (tile) => costOf(map, meanings, tile));
  for (let i = 0; i < occupied.length; i += 2)
    drawUnit(pen, middle(square({ x: occupied[i] ?? 0, y: occupied[i + 1] ?? 0 })), INK.dark);
}
