import { byId, setOutput } from "./dom.js";
import { messageOf } from "./text.js";

let problemOwner: unknown;

/** A banner gives the cause, and offers to try again. It stays until its owner clears it. */
export function showProblem(error: unknown, owner: unknown, retry: () => void): void {
  problemOwner = owner;
  setOutput("problem-text", messageOf(error));
  byId("retry", "button").onclick = retry;
  byId("problem", "div").hidden = false;
}

export function clearProblem(owner: unknown): void {
  if (owner === problemOwner) byId("problem", "div").hidden = true;
}

/** Runs a job, and shows the banner if it fails, until this or another job succeeds. */
export async function attempt(job: () => Promise<void>): Promise<void> {
  try {
    await job();
    clearProblem(attempt);
  } catch (error) {
    showProblem(error, attempt, () => void attempt(job));
  }
}

/** Shows a remark until the user next does something. */
export function remark(text: string): void {
  setOutput("remark", text);
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, clearRemark, { once: true });
}

function clearRemark(): void {
  setOutput("remark", "");
}
