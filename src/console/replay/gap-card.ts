// The line that points out gaps in the units' sequences.

import { onClick, setOutput, type Tone } from "../base/dom.js";
import { counted } from "../base/text.js";
import { Audit } from "./audit.js";
import type { Gap, Sequences } from "./sequences.js";
import type { Spectator } from "./spectator.js";

/** More than this is a download of tens of megabytes, which waits until it is asked for. */
const MOST_EVENTS_UNASKED = 250_000;
const MOST_UNITS_NAMED = 3;

/** Returns a function to call when the match is listed anew, or the user chooses something. */
export function bindGapCard(spectator: Spectator): () => void {
  let audited: string | undefined;
  let audit = new Audit(show);
  let asked = false;
  const button = onClick("find-gaps", () => {
    asked = true;
    show();
  });

  function show(): void {
    const match = spectator.source?.match;
    if (match?.name !== audited) {
      audit.close();
      [audited, audit, asked] = [match?.name, new Audit(show), false];
    }
    button.hidden = !match || asked || match.events - audit.eventsRead <= MOST_EVENTS_UNASKED;
    if (match && button.hidden) {
      void audit.catchUp(match);
      setOutput("gaps", ...findingOf(audit, spectator.choices.unit));
    } else {
      setOutput("gaps", "");
    }
  }
  return show;
}

function findingOf({ sequences, trouble }: Audit, selected: string): [string, Tone] {
  if (trouble) return [`Could not look for gaps: ${trouble}`, "bad"];
  if (!sequences) return ["Looking for gaps…", "plain"];
  if (sequences.unitsWithGaps.size === 0) return ["No gaps in the units' sequences.", "plain"];
  return [gapsText(sequences, selected), "bad"];
}

/** The selected unit comes first, so that any unit's gap can be seen. */
function gapsText(sequences: Sequences, selected: string): string {
  const { unitsWithGaps } = sequences;
  const named = new Set(unitsWithGaps.has(selected) ? [selected] : []);
  for (const unit of unitsWithGaps) {
    if (named.size === MOST_UNITS_NAMED) break;
    named.add(unit);
  }
  const sentences = [...named].map((unit) => unitText(unit, sequences.gapsOf(unit)));
  return `Gaps in the sequence of ${counted(unitsWithGaps.size, "unit")}. ${sentences.join(" ")}`;
}

function unitText(unit: string, [gap, ...others]: Gap[]): string {
  if (!gap) return "";
  const { before, after } = gap;
  const [first, last] = [before.sequence + 1, after.sequence - 1];
  const missing = first === last ? `event ${first}` : `events ${first} to ${last}`;
  const more = others.length > 0 ? `, and has ${counted(others.length, "more gap")}` : "";
  return `“${unit}” lacks ${missing}, before time ${after.startTime}${more}.`;
}
