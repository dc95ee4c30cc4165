import { byId, onSubmit } from "../../base/dom.js";
import { readPath, Refusal } from "../../server/api.js";
import { type Pasted, pathMessage, pathOf } from "../../server/messages.js";
import type { Session } from "../../session/session.js";
import type { Answer, Mode } from "../mode.js";
import { checkUnderWay } from "../modes/path.js";
import type { Player } from "../play/player.js";
import type { Walker } from "../play/walker.js";
import { verdictAnswer } from "../routes.js";
import { fetchUnnamed, misfit, servedName } from "./own-map.js";
import { askOwnRequest } from "./own-request.js";

/** These are about the text, and any other status about the server. */
const BAD_TEXT = [400, 413];

/** Judges a path from elsewhere. The server reads it, with the code of `path check` and `explain`. */
export class PasteMode implements Mode {
  readonly markers = [];
  #read?: { text: string; pasted: Pasted };
  /** Text that has just been pasted, whose map the page has yet to go to. */
  #newText?: string;

  constructor(
    private readonly session: Session,
    private readonly player: Player,
    private readonly walker: Walker,
  ) {
    const box = byId("pasted-text", "textarea");
    const take = (text: string): void => {
      this.#newText = text;
      walker.reset();
    };
    onSubmit("paste", () => {
      const pasted = box.value.trim();
      take(pasted);
      session.update({ pasted });
    });
    let filled = "";
    session.onChange(() => {
      const { pasted } = session.settings;
      if (pasted === filled) return;
      box.value = filled = pasted;
      take(pasted);
    });
  }

  get hasOwnRequest(): boolean {
    const read = this.#read?.text === this.session.settings.pasted ? this.#read.pasted : undefined;
    return Boolean(read && (namesMap(read) || read.find));
  }

  async ask(): Promise<Answer> {
    const text = this.session.settings.pasted;
    if (!text) return { headline: "Paste a path to have it judged.", tone: "plain" };
    try {
      if (this.#read?.text !== text) this.#read = { text, pasted: await readPath(text) };
    } catch (error) {
      if (!(error instanceof Refusal && BAD_TEXT.includes(error.status))) throw error;
      return { headline: `Refused: ${error.reason}`, tone: "bad" };
    }
    const { pasted } = this.#read;
    const obstacle = namesMap(pasted)
      ? await this.#goToMap(text, pasted)
      : misfit(pasted, this.session.map);
    if (obstacle) return { headline: `Cannot judge it: ${obstacle}.`, tone: "bad" };
    if (!this.hasOwnRequest) return this.#judgeHere(pasted);
    if (this.session.showsDraft)
      return { headline: "Cannot judge it: its request needs a served map.", tone: "bad" };
    return askOwnRequest(pasted, this.session.map, this.walker, this.player.time);
  }

  /** Says why the map on show is not the path's own. */
  async #goToMap(text: string, pasted: Pasted): Promise<string | undefined> {
    const { session } = this;
    const name = servedName(pasted, session.catalog);
    const key = name ?? pasted.mapHash;
    if (key && session.key === key) {
      if (this.#newText === text) this.#newText = undefined;
      return undefined;
    }
    const unnamed = name ? undefined : await fetchUnnamed(pasted);
    if (!name && !unnamed)
      return `this server has no map “${pasted.map || key}”, by that name or by its hash`;
    if (this.#newText !== text || session.settings.mode !== "paste")
      return `it is for “${key}”. Press Draw to go there`;
    this.#newText = undefined;
    if (unnamed) session.visit(unnamed);
    else await session.switchTo(key);
    return session.key === key ? undefined : `it is for “${key}”`;
  }

  async #judgeHere(pasted: Pasted): Promise<Answer> {
    const { session, walker } = this;
    const { map, settings } = session;
    const path = pathOf(pasted);
    if (!path) throw new Error("The server gave no path.");
    const { reply, milliseconds } = await session.ask("check", { paths: [pathMessage(path)] });
    await walker.redirect(this.player.time, (rest) => checkUnderWay(session, rest));
    const asked = { map, size: settings.size, milliseconds, walker };
    const note = `It names no map, so this is on “${map.name}”, with the agent and doors below.`;
    return { ...verdictAnswer(path, reply.verdicts[0], asked), note };
  }
}

function namesMap({ map, mapHash }: Pasted): boolean {
  return Boolean(map || mapHash);
}
