import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { holdClock } from "./clock.js";
import { INK, PATH, SHUT } from "./colours.js";
import { type Console, scenario, suite } from "./console.js";
import { octway, openField } from "./server.js";

const refusing = { failedRequests: true };
const ORC_LOG = new URL("../../logs/orc.log", import.meta.url);
/** Its two steps do not reach its goal. */
const MALFORMED_CHECK =
  'check map="yard" start=0,0 goal=3,0 fault=malformed legal_steps=0 time=2026-01-15T10:30:00.000Z ' +
  'request={"world":{"map":"yard"},"paths":[{"start":{},"moves":[16],"goal":{"x":3},"steps":2}]}';

async function paste(ui: Console, pasted: string | object, expected: string): Promise<void> {
  await ui.fill("Description, token", typeof pasted === "string" ? pasted : JSON.stringify(pasted));
  await ui.press("Draw");
  await ui.sees("headline", expected);
}

function found(words: string): string {
  return octway("find", ...words.split(" "), "--json");
}

suite("pasting", () => {
  scenario("what names no map is judged on this one, or refused", refusing, async (ui) => {
    await ui.open("map=yard&mode=paste");
    await paste(ui, "CgASBQgJCDESGgQIEhASIAs", "From 0,0 to 9,9: after 4 steps it is blocked");
    await ui.sees("note", "It names no map, so this is on “yard”");
    const pass = await holdClock(ui);
    await ui.press("Play");
    await pass(60_000);
    await ui.sees("walk-state", /^Stopped at .*: the next step is blocked/);

    await paste(ui, '{"start": [1,1], "path": {"moves": "e; E2 n",}} // up', "to 4,2: legal");
    await ui.sees("moves", /^E3,S1$/);
    await paste(ui, { start: [0, 0], path: { moves: "E2", cost: "dear" } }, "Refused: path.cost");
    await paste(ui, { start: [0, 0], path: { moves: "E2", point_count: 2 } }, "point_count");
    await paste(ui, "CgASBQgJ", "cut short");
    await paste(ui, { grid: { cols: 3 }, start: [0, 0], path: { moves: "E2" } }, "not the 16 × 9");
    await paste(ui, { start: [0, 0], path: { legs: [[70_000, 0]] } }, "From 0,0 to 70000,0");
    await ui.press("Play");
    await ui.sees("remark", "cannot be played: a leg of 70000");
  });

  scenario("a description is judged on its own map, as it was asked", refusing, async (ui) => {
    await ui.open("map=yard&mode=paste&size=3");
    await paste(ui, found("maps/harbour.ldtk --set level=Quay 2,2 5,2"), "From 2,2 to 5,2: legal");
    await ui.inAddress(/map=harbour\/Quay/);

    const boat = found("maps/town.tmx 17,0 19,3 --tile Water:1 --patch 18,1:1");
    await paste(ui, boat, "From 17,0 to 19,3: legal");
    await ui.sees("note", "On “town”, with its own agent and 1 patch.");
    assert.equal(await ui.colourAt([18, 1.35]), SHUT);
    assert.ok(await ui.control("Can enter Water").isHidden());

    // A shared address fills the box, and asks the same.
    await ui.inAddress(/map=town.*Water/);
    const shared = ui.page.url();
    await ui.page.goto("about:blank");
    await ui.page.goto(shared);
    await ui.sees("headline", "From 17,0 to 19,3: legal");
    assert.equal(await ui.page.locator("#pasted-text").inputValue(), boat.trim());

    await ui.page.locator("#map-picker").selectOption("yard");
    await ui.sees("headline", "Cannot judge it: it is for “town”");
    const path = { start: [0, 7], path: { moves: "E9" } };
    await paste(ui, { ...path, map: { name: "town", hash: "0".repeat(32) } }, "9,7: legal");
    await ui.sees("note", "found on another version");
    assert.equal(await ui.colourAt([5, 7]), PATH);
    const lost = { ...path, map: { name: "<b>atlantis", hash: "1".repeat(32) } };
    await paste(ui, lost, "Cannot judge it: this server has no map “<b>atlantis”");
  });

  scenario("a path on a map that was put is judged there", {}, async (ui) => {
    const data = { width: 3, height: 1, cells: "AAEA" };
    const url = `${await ui.server.origin}/v1/put_map`;
    const put = await fetch(url, { method: "POST", body: JSON.stringify({ data }) });
    const { hash } = (await put.json()) as { hash: string };
    await ui.open("map=yard&mode=paste");
    await paste(ui, { map: { hash }, start: [0, 0], path: { moves: "E2" } }, "it is blocked");
    await ui.sees("map-size", "3 × 1");

    await ui.inAddress(new RegExp(`map=${hash}`));
    await ui.page.reload();
    await ui.sees("headline", "it is blocked");
    assert.equal(await ui.page.locator("#ground-notice").textContent(), "");
  });

  scenario("the page does not go to a path's map once Paste is left", {}, async (ui) => {
    await ui.open("map=yard&mode=paste");
    await ui.fill("Description, token", found("maps/town.tmx 0,7 9,7"));
    const release = await ui.holdBack("read_path", () => ui.press("Draw"));
    await ui.control("Path").check();
    await release();
    await ui.sees("headline", "steps");
    await ui.sees("map-size", "16 × 9");
  });

  const saved = { folder: { "lane.csv": openField(9, 2) }, flags: ["--reload-ms", "30"] };
  scenario(
    "a pasted path's unit does not arrive through a wall that is saved",
    saved,
    async (ui) => {
      await ui.open("mode=paste");
      await paste(ui, { map: { name: "lane" }, start: [0, 0], path: { moves: "E8" } }, "legal");
      const pass = await holdClock(ui);
      await ui.press("Play");
      await ui.sees("walk-state", "Walking at 0,0");
      ui.server.write("served/lane.csv", `0,0,0,0,1,0,0,0,0\n${openField(9, 1)}`);
      await ui.sees("headline", "it is blocked");
      // The page's next look at the files may ask again, which would put away a unit at rest.
      for (let looks = 0; looks < 2; looks++) await ui.page.waitForRequest("**/v1/files");
      await pass(60_000);
      await ui.sees("walk-state", /^Stopped at 3,0/);
    },
  );

  const logging = { maps: { "field.csv": openField(4, 4) }, failedRequests: true };
  scenario(
    "an entry of the log is asked again, among its units and patches",
    logging,
    async (ui) => {
      await ui.open("map=field&mode=paste");
      const entry = readFileSync(ORC_LOG, "utf8");
      await paste(ui, entry, "Gets only as near as 5,2");
      await ui.sees("note", /1 patch, and 1 unit\. Logged for “orc-7” .* the same as now/);
      assert.equal(await ui.colourAt([3, 1]), INK);
      assert.equal(await ui.colourAt([3, 2.35]), SHUT);

      await paste(ui, entry.replace('"occupied":[3,1]', '"occupied":[]'), "Gets only as near");
      await ui.sees("note", "the answer has changed");
      await paste(ui, entry.slice(0, entry.indexOf('"starts"')), "Refused: the entry is cut short");

      await paste(ui, MALFORMED_CHECK, "From 0,0 to 3,0: after 0 steps it disagrees with its own");
      await ui.sees("note", "as malformed: the same as now");
    },
  );
});
