// The page follows the files as they are saved, and shows no answer that it does not have.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";

import { holdClock } from "./clock.js";
import { FLOOR, PATH, SHUT } from "./colours.js";
import { type Console, scenario, suite } from "./console.js";
import { openField } from "./server.js";

const flags = ["--reload-ms", "30"];

/** 5 x 3, with a wall down the middle that has a gap at the top and at the bottom. */
function hall(doorY: number, layers = ""): string {
  return `<map orientation="orthogonal" width="5" height="3" tilewidth="8" tileheight="8">
    <objectgroup name="Collision"><object x="16" y="8" width="8" height="8"/></objectgroup>
    <objectgroup name="Things">
      <object name="gate" type="door" x="16" y="${doorY * 8}" width="8" height="8"/>
    </objectgroup>${layers}</map>`;
}

const SECOND_WALLS = `<objectgroup name="Walls"><object x="0" y="16" width="8" height="8"/></objectgroup>`;

function picker(ui: Console) {
  return ui.page.locator("#map-picker");
}

suite("saves and outages", saves, { concurrency: 2 });

function saves(): void {
  const field = { "field.csv": openField(5, 3) };
  scenario(
    "an idle page shows a save, with the default settings",
    { folder: field },
    async (ui) => {
      await ui.open("start=0,0&goal=4,0");
      await ui.sees("moves", /^E4$/);
      ui.server.write("served/field.csv", "0,0,1,0,0\n0,0,0,0,0\n0,0,0,0,0\n");
      await ui.sees("moves", /^SE1,E2,NE1$/);
    },
  );

  const doored = { folder: { "hall.tmx": hall(0) }, flags };
  scenario("a door that is moved stays shut, in its new place", doored, async (ui) => {
    await ui.open("start=0,0&goal=4,0");
    await ui.press("Shut gate");
    await ui.sees("headline", "6 steps");
    ui.server.write("served/hall.tmx", hall(2));
    await ui.sees("moves", /^E4$/);
    await ui.inAddress(/patches=2,2,1,1,1/);
  });

  const elsewhere = { folder: { ...field, "hall.tmx": hall(0) }, flags };
  scenario("a door stays shut if it moves while another map is on show", elsewhere, async (ui) => {
    await ui.open("map=hall&fromMap=hall&from=0,0&toMap=hall&to=4,0");
    await ui.press("Shut gate");
    await ui.control("Travel").check();
    await picker(ui).selectOption("field");
    await ui.inAddress(/map=field/);
    await ui.sees("headline", "at a cost of 6.83");
    ui.server.write("served/hall.tmx", hall(2));
    await ui.sees("headline", /at a cost of 4$/);
    await picker(ui).selectOption("hall");
    await ui.inAddress(/map=hall.*patches=2,2,1,1,1/);
  });

  const empty = { folder: {}, flags, failedRequests: true };
  scenario("maps come and go, and a server with none says so", empty, async (ui) => {
    await ui.open("");
    await ui.sees("ground-notice", "This server has no maps");
    ui.server.write("served/field.csv", openField(5, 3));
    await ui.sees("map-size", "5 × 3");
    ui.server.write("served/hall.tmx", hall(0));
    await picker(ui).selectOption("hall");
    await ui.press("Shut gate");

    rmSync(join(ui.server.served, "hall.tmx"));
    await ui.sees("ground-notice", "no map called “hall”");
    assert.deepEqual(await picker(ui).locator("option").allTextContents(), ["field"]);
    ui.server.write("served/hall.tmx", hall(0));
    await ui.page.getByRole("button", { name: "Shut gate", pressed: true }).waitFor();
    await ui.page.locator("#ground-notice").waitFor({ state: "hidden" });
  });

  const failing = { ...doored, failedRequests: true };
  scenario("a bad save is shown with its cause and what settles it", failing, async (ui) => {
    await ui.open("start=0,0&goal=4,0");
    await ui.sees("moves", /^E4$/);
    ui.server.write("served/hall.tmx", "<map <b>");
    await ui.sees("refusals", /“hall” is still served as it was before.*hall\.tmx: .*line 1/s);
    await ui.sees("moves", /^E4$/);

    ui.server.write("served/hall.tmx", hall(0, SECOND_WALLS));
    await ui.sees("refusals", /ambiguous.*octway\.json.*"also":"layer:Walls"/s);
    const entries = await ui.page.locator("#refusals pre").last().textContent();
    const entry = entries?.split("\n").find((line) => line.includes("also"));
    ui.server.write("served/octway.json", `{"maps": [${entry ?? ""}]}`);
    await ui.page.locator("#refused").waitFor({ state: "hidden" });
    await ui.control("Goal").fill("0,2");
    await ui.sees("headline", "the goal is blocked");
  });

  scenario("a paused server leaves no path on show", { failedRequests: true }, async (ui) => {
    await ui.open("map=yard&start=0,0&goal=9,0");
    await ui.sees("moves", /^E9$/);
    assert.equal(await ui.colourAt([2, 0]), PATH);
    ui.server.pause();
    await ui.click([5, 0]);
    await ui.sees("headline", "Waiting for the server");
    assert.equal(await ui.colourAt([2, 0]), FLOOR);
    assert.ok(await ui.page.locator("#moves").isHidden());
    assert.ok(await ui.page.locator("#play").isDisabled());
    await ui.sees("offline", "may be out of date");
    ui.server.resume();
    await ui.sees("moves", /SE1/);
    await ui.page.locator("#offline").waitFor({ state: "hidden" });
  });

  scenario(
    "after a failed switch the list names the map on show",
    { failedRequests: true },
    async (ui) => {
      await ui.open("map=yard");
      await ui.sees("headline", "steps");
      await ui.page.route("**/get_map", (route) => route.abort());
      await picker(ui).selectOption("town");
      await ui.sees("problem", "not answering");
      await ui.sees("headline", "steps");
      assert.equal(await picker(ui).inputValue(), "yard");
      await ui.sees("map-size", "16 × 9");
      await ui.page.unrouteAll();
      await ui.press("Try again");
      await ui.sees("map-size", "32 × 16");
      assert.equal(await picker(ui).inputValue(), "town");
    },
  );

  scenario("of two addresses the later is shown, whichever is answered first", {}, async (ui) => {
    await ui.open("map=yard");
    await ui.sees("headline", "steps");
    const release = await ui.holdBack("maps", () => ui.open("map=town"));
    await ui.open("map=marsh");
    await ui.sees("map-size", "32 × 12");
    await release();
    await ui.control("Goal").fill("1,1");
    await ui.inAddress(/goal=1,1/);
    assert.equal(await picker(ui).inputValue(), "marsh");
  });

  const corridor = { maps: { "corridor.csv": openField(12, 1) } };
  scenario("a unit on which a door shuts is stopped, and has not arrived", corridor, async (ui) => {
    await ui.open("map=corridor&start=0,0&goal=11,0&speed=1");
    await ui.sees("moves", /^E11$/);
    const pass = await holdClock(ui);
    await ui.press("Play");
    await pass(3400);
    await ui.sees("walk-state", "Walking at 3,0");
    // It is stepping into this cell, so it turns back.
    await ui.click([4, 0]);
    await ui.sees("headline", "No path");
    await pass(20_000);
    await ui.sees("walk-state", "Stopped at 3,0: there is no way");
  });

  scenario("each map keeps its own doors, costs and ends", {}, async (ui) => {
    await ui.open("map=atlantis&start=3,3&patches=1,1,1,1,1&tiles=0:9");
    await ui.sees("ground-notice", "no map called “atlantis”");
    await ui.inAddress(/#map=dungeon&start=\d+,\d+&goal=\d+,\d+$/);

    await ui.open("map=town&start=0,7&goal=6,3");
    await ui.press("Shut inn door");
    await ui.control("Cost of Road").fill("2");
    const town = /#map=town&start=0,7&goal=6,3&patches=6,5,1,1,1&tiles=2:2$/;
    await picker(ui).selectOption("yard");
    await ui.sees("map-size", "16 × 9");
    await ui.click([9, 1]);
    const yard = /#map=yard&start=1,4&goal=14,4&patches=9,1,1,1,1$/;
    await ui.inAddress(yard);
    await ui.page.goBack();
    await ui.sees("headline", "No path");
    await ui.inAddress(town);
    await picker(ui).selectOption("yard");
    await ui.inAddress(yard);
    assert.equal(await ui.colourAt([9, 1.3]), SHUT);
    await picker(ui).selectOption("town");
    await ui.inAddress(town);
  });
}
