import { byId, setOutput } from "./dom.js";
import { messageOf } from "./text.js";

/** Runs a job. If it fails, a banner gives the cause and offers to run it again. */
export async function attempt(job: () => Promise<void>): Promise<void> {
  const banner = byId("problem", "div");
  try {
    await job();
    banner.hidden = true;
  } catch (error) {
    setOutput("problem-text", messageOf(error));
    byId("retry", "button").onclick = () => void attempt(job);
    banner.hidden = false;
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
