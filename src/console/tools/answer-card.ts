import type { GridPath } from "../base/decoder.js";
import { byId, element, onClick, setOutput } from "../base/dom.js";
import { remark } from "../base/notices.js";
import { decimal } from "../base/text.js";
import { movesText } from "../map/moves.js";
import type { Answer } from "./mode.js";

export function showAnswer({ headline, tone, note = "", facts, list = [] }: Answer): void {
  setOutput("headline", headline, tone);
  setOutput("note", note);
  byId("answer-list", "ol").replaceChildren(...list);
  byId("facts", "div").hidden = byId("token", "section").hidden = !facts;
  if (!facts) return;
  const { path, yUp, cost, method, milliseconds } = facts;
  showMoves("moves", path, yUp);
  setOutput("cost", cost === undefined ? "–" : decimal(cost));
  setOutput("bytes", String(path.encode().length));
  setOutput("method", method ?? "–");
  setOutput("time", milliseconds === undefined ? "–" : durationText(milliseconds));
  byId("path-token", "input").value = path.toToken();
}

/** Lines break between runs, and never within one. */
export function showMoves(id: string, path: GridPath, yUp: boolean): void {
  const text = movesText(path, yUp) || "no moves";
  const runs = document.createDocumentFragment();
  for (const run of text.match(/[^,;]+[,;]?/g) ?? []) runs.append(run, element("wbr"));
  byId(id, "output").replaceChildren(runs);
}

function durationText(milliseconds: number): string {
  return milliseconds < 1
    ? `${decimal(milliseconds * 1000, 0)} µs`
    : `${decimal(milliseconds, 1)} ms`;
}

export function bindCopyToken(): void {
  const input = byId("path-token", "input");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(input.value);
      remark("Token copied.");
    } catch {
      // Browsers withhold the clipboard from plain HTTP, other than on loopback.
      input.select();
      remark("The token is selected: copy it with your keyboard.");
    }
  };
  onClick("copy-token", () => void copy());
}
