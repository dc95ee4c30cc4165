import type { Cell, GridPath } from "../../base/decoder.js";
import type { Pen } from "../../canvas/pen.js";
import { pathMessage, type Verdict } from "../../server/messages.js";
import type { Session } from "../../session/session.js";
import { agentOf, goalOf } from "../../session/settings.js";
import { drawGoalRange } from "../goal-range.js";
import { type Answer, endMarker, type Marker, type Mode } from "../mode.js";
import type { Player } from "../play/player.js";
import type { Walker } from "../play/walker.js";
import { routeAnswer } from "../routes.js";

/** For a unit on which a door may have shut. */
function agentUnderWay({ settings }: Session): object {
  return { ...agentOf(settings), leaveBlockedStart: true };
}

export async function checkUnderWay(session: Session, path: GridPath): Promise<Verdict> {
  const question = { agent: agentUnderWay(session), paths: [pathMessage(path)] };
  return (await session.ask("check", question)).reply.verdicts[0];
}

export class PathMode implements Mode {
  #start?: Cell;

  constructor(
    private readonly session: Session,
    private readonly player: Player,
    private readonly walker: Walker,
  ) {}

  get markers(): Marker[] {
    const { session } = this;
    return [endMarker(session, "start", session.settings.size), endMarker(session, "goal")];
  }

  async ask(): Promise<Answer> {
    const { session, walker } = this;
    const { settings, map } = session;
    const { start, goal, nearest, size } = settings;
    const question = { goals: [goalOf(settings, goal)], nearest };
    const { reply, milliseconds } = await session.ask("find", { ...question, starts: [start] });

    if (start !== this.#start) walker.reset();
    this.#start = start;
    await walker.redirect(
      this.player.time,
      (path) => checkUnderWay(session, path),
      async (from) => {
        const onward = { ...question, agent: agentUnderWay(session), starts: [from] };
        return (await session.ask("find", onward)).reply.routes[0];
      },
    );
    const answer = routeAnswer(reply.routes[0], { map, size, milliseconds, walker });
    // With no path, a unit that is under way still has its step to finish.
    return walker.endTime === undefined ? answer : { ...answer, cast: walker };
  }

  draw(pen: Pen): void {
    drawGoalRange(pen, this.session.settings, this.session.settings.goal);
  }
}
