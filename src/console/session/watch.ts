// Keeps the page in step with the server's files, and says what is wrong with them.

import { byId, element, setOutput } from "../base/dom.js";
import { counted, messageOf } from "../base/text.js";
import type { FileReport } from "../server/messages.js";
import type { Session } from "./session.js";

const POLL_MS = 250;

type Refused = NonNullable<FileReport["refused"]>[number];

export async function watchServer(session: Session): Promise<never> {
  let shown = "";
  const show = (): void => {
    setOutput("ground-notice", noticeOf(session));
    const { report } = session.catalog;
    const wanted = session.missing ?? session.key;
    const state = JSON.stringify([report.stamp, wanted]);
    if (state !== shown) showRefusals(report, wanted);
    shown = state;
  };
  session.onChange(show);
  show();

  for (let trouble = ""; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    const before = trouble;
    let hasChanged = false;
    try {
      hasChanged = await session.catalog.poll();
      // The server may have been started again, with other limits.
      if (before) await session.catalog.refresh();
      await session.catchUp();
      trouble = "";
    } catch (error) {
      trouble = `This may be out of date. ${messageOf(error)}`;
    }
    setOutput("offline", trouble);
    if (hasChanged || trouble !== before) session.update();
  }
}

function noticeOf({ missing, catalog, showsDraft, draft }: Session): string {
  if (missing) return `This server has no map called “${missing}”.`;
  return catalog.maps.length === 0 && showsDraft && draft.isUntouched
    ? "This server has no maps. Save one in its folder, or paint one here."
    : "";
}

/** It is open if it concerns the map that is wanted, or if there is nothing else to look at. */
function showRefusals(report: FileReport, wanted: string): void {
  const { refused = [], refusedCount = 0, trouble } = report;
  const isWanted = ({ name }: Refused) => `${wanted}/`.startsWith(`${name}/`);
  const own = refused.find(isWanted);
  const panel = byId("refused", "details");
  panel.hidden = refusedCount === 0 && !trouble;
  panel.open = Boolean(own) || !wanted;
  const count = refusedCount
    ? `${counted(refusedCount, "file")} refused`
    : "A folder is unreadable";
  setOutput("refused-summary", own ? `${headingOf(own)} ${count}` : count);
  const ordered = [...refused].sort((a, b) => Number(isWanted(b)) - Number(isWanted(a)));
  byId("refusals", "div").replaceChildren(
    ...(trouble ? [element("pre", {}, trouble)] : []),
    ...ordered.flatMap(describe),
  );
}

function headingOf({ name, served }: Refused): string {
  return served ? `“${name}” is still served as it was before.` : `“${name}” is not served.`;
}

function describe(refusal: Refused): HTMLElement[] {
  const parts = [element("h2", {}, headingOf(refusal)), element("pre", {}, refusal.message)];
  if (refusal.entries.length === 0) return parts;
  return [
    ...parts,
    element("p", {}, "One of these settles it, in the list “maps” of the folder's octway.json:"),
    element("pre", {}, refusal.entries.map((entry) => JSON.stringify(entry)).join("\n")),
  ];
}
