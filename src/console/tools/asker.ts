import { latestOnly } from "../base/latest.js";
import { clearProblem, showProblem } from "../base/notices.js";
import type { Answer } from "./mode.js";

/** An answer that comes sooner takes the last one's place with no flicker. */
const UNNOTICED_MS = 100;

const AWAITED: Answer = { headline: "Waiting for the server…", tone: "plain" };
const FAILED: Answer = { headline: "No answer.", tone: "bad" };

/** Holds the answer on show, and takes it down as soon as it may no longer be true. */
export class Asker {
  answer = AWAITED;
  readonly #refresh = latestOnly(() => this.#run());
  #changes = 0;
  #scene = "";
  #timer?: ReturnType<typeof setTimeout>;
  #isSettled = false;

  /** `question` gives nothing if it is too soon to ask. */
  constructor(
    private readonly question: () => Promise<Answer> | undefined,
    private readonly changed: () => void,
  ) {}

  /** The answer is to the latest question. */
  get isSettled(): boolean {
    return this.#isSettled;
  }

  /** An answer is never shown in another scene than its own: another mode, or another map. */
  askAgain(scene: string): void {
    this.#changes++;
    this.#isSettled = false;
    if (scene !== this.#scene) this.answer = AWAITED;
    this.#scene = scene;
    this.#timer ??= setTimeout(() => this.#show(AWAITED), UNNOTICED_MS);
    this.#refresh();
  }

  async #run(): Promise<void> {
    const [changes, scene] = [this.#changes, this.#scene];
    const asked = this.question();
    if (!asked) return;
    const outcome = await asked.catch((error: unknown) => {
      if (changes === this.#changes) showProblem(error, this, () => this.askAgain(this.#scene));
      return FAILED;
    });
    if (changes === this.#changes) {
      this.#isSettled = true;
      if (outcome !== FAILED) clearProblem(this);
      this.#show(outcome);
    } else if (scene === this.#scene && this.answer !== AWAITED && outcome !== FAILED) {
      // During a drag, each answer is outdated by the time that it comes.
      this.#show(outcome);
      this.#timer = setTimeout(() => this.#show(AWAITED), UNNOTICED_MS);
    }
  }

  #show(answer: Answer): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.answer = answer;
    this.changed();
  }
}
