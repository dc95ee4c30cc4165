import assert from "node:assert/strict";

import { holdClock } from "./clock.js";
import { scenario, suite } from "./console.js";
import { octway } from "./server.js";

const TO_THE_MILL = "map=town&start=0,7&goal=26,10";

suite("paths", () => {
  scenario("the path follows a drag, one request at a time", {}, async (ui) => {
    await ui.open("map=yard&start=1,1&goal=3,1");
    await ui.sees("moves", /^E2$/);

    // Held back until the drags are over, so that only the first and the last are sent.
    let asked = 0;
    let release: () => void = () => assert.fail();
    const released = new Promise<void>((resolve) => (release = resolve));
    await ui.page.route("**/v1/find", async (route) => {
      asked++;
      await released;
      await route.continue();
    });
    await ui.drag([3, 1], [12, 4]);
    await ui.drag([1, 1], [1, 5]);
    release();
    await ui.sees("headline", "11 steps from 1,5 to 12,4");
    assert.equal(asked, 2);
    await ui.sees("cost", /^13\.07$/);
    await ui.sees("time", /^[\d.]+ [µm]s$/);
    await ui.sees("method", /^(Index|JPS)$/);

    await ui.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await ui.press("Copy token");
    await ui.sees("remark", "copied");
    const token = await ui.page.evaluate(() => navigator.clipboard.readText());
    await ui.sees("bytes", String(Buffer.from(token, "base64url").length));
    const points = octway("path", "convert", ui.server.write("path", token), "--to", "points");
    assert.match(points, /^\[\[1,5\],.*,\[12,4\]\]/s);
  });

  scenario("doors and cells shut and open", {}, async (ui) => {
    await ui.open("map=town&start=0,7&goal=6,3");
    await ui.sees("headline", "from 0,7 to 6,3");
    await ui.click([6, 5]);
    await ui.sees("headline", "No path: there is no way");
    await ui.sees("pointed", "6,5 · Wall, blocked · patched · inn door");
    await ui.control("Nearest, if no way").check();
    await ui.sees("headline", "Gets only as near as");
    await ui.click([3, 3]);
    await ui.sees("headline", "from 0,7 to 6,3");
    await ui.sees("moves", /E\d$/);
    await ui.press("Shut inn door");
    await ui.inAddress(/patches=3,3,1,1,0&/);
  });

  scenario("the agent and the goal's range change the path", {}, async (ui) => {
    await ui.open("map=town&start=16,1&goal=20,1");
    await ui.sees("moves", "S");
    await ui.control("Can enter Water").check();
    await ui.sees("moves", /^E4$/);
    await ui.control("Cost of Water").fill("2");
    await ui.sees("cost", /^7$/);

    await ui.open("map=yard&start=8,1&goal=14,4&movement=four_way");
    await ui.sees("cost", /^9$/);
    await ui.choose("movement", "Any angle");
    await ui.sees("moves", "+6,+3");
    await ui.choose("movement", "Eight ways");
    await ui.fill("Diagonal cost", "1.5");
    await ui.sees("cost", /^7\.5$/);
    await ui.fill("Within range", "3");
    await ui.sees("moves", /^E3$/);
    await ui.choose("metric", "Manhattan (diamond)");
    await ui.sees("cost", /^4\.5$/);
    await ui.fill("Size in cells", "9");
    await ui.sees("headline", "the agent does not fit there");

    await ui.open("map=yard&start=3,3&goal=4,2");
    await ui.sees("moves", /^N1,E1$/);
    await ui.choose("corners", "Cut past one wall");
    await ui.sees("moves", /^NE1$/);

    await ui.open("map=yard&start=3,5&goal=5,5&range=4");
    await ui.sees("moves", "no moves");
    await ui.control("Line of sight").check();
    await ui.sees("moves", /^S/);
  });

  scenario("a movement range is shown", {}, async (ui) => {
    await ui.open("map=yard&start=11,4&movement=four_way");
    await ui.sees("headline", "from 11,4");
    await ui.control("Range").check();
    await ui.fill("Budget", "2");
    await ui.sees("headline", "13 cells within a cost of 2");
    assert.notEqual(await ui.colourAt([11, 2]), await ui.colourAt([11, 1]));
  });

  scenario("a walk plays, pauses, and takes a new goal on the way", {}, async (ui) => {
    await ui.open("map=yard&start=0,0&goal=15,0&speed=2");
    await ui.sees("moves", "E15");
    const pass = await holdClock(ui);
    const seesAfter = async (milliseconds: number, text: string) => {
      await pass(milliseconds);
      await ui.sees("walk-state", text);
    };
    await ui.press("Play");
    await seesAfter(2000, "Walking at 4,0");
    await ui.press("Pause");
    await seesAfter(2000, "Paused at 4,0");
    await ui.control("Speed").fill("4");
    await ui.press("Play");
    await seesAfter(1000, "Walking at 8,0");

    await ui.control("Goal").fill("9,8");
    await ui.sees("headline", "to 9,8");
    await seesAfter(9000, "Arrived at 9,8");
  });

  scenario("an address restores the view, and a damaged one does no harm", {}, async (ui) => {
    await ui.open(TO_THE_MILL);
    await ui.choose("movement", "Four ways");
    await ui.press("Shut inn door");
    await ui.press("Zoom in");
    await ui.inAddress(/view=16,8,/);
    const shared = ui.page.url();
    await ui.page.goto("about:blank");
    await ui.page.goto(shared);
    await ui.sees("moves", /^E26,S3$/);
    await ui.page.getByRole("button", { name: "Shut inn door", pressed: true }).waitFor();
    await ui.press("Zoom out");
    await ui.inAddress(/view=16,8,24\.1/);

    await ui.open(
      "map=yard&start=1e9,%&goal=3,1&size=-1&mode=__proto__&view=0,NaN,0&patches=1;;x&tiles=999:1",
    );
    await ui.sees("headline", "to 3,1");
    await ui.inAddress(/#map=yard&start=1,4&goal=3,1$/);
  });

  const upright = { "upright.json": '{"octway": "y=up", "tiles": [[0,0,0], [0,0,0], [0,0,1]]}' };
  scenario("north is up on a map with y up, by keyboard too", { maps: upright }, async (ui) => {
    await ui.open("map=upright&start=0,0&goal=0,2");
    await ui.sees("moves", /^N2$/);
    for (const key of ["ArrowUp", "ArrowRight"]) await ui.control("Map view").press(key);
    await ui.sees("pointed", "2,2 · Wall");
    for (const key of ["Enter", "g"]) await ui.control("Map view").press(key);
    await ui.sees("moves", /^NE2$/);
    await ui.page.mouse.move(420, 250);
    await ui.sees("pointed", "1,2 · Floor");
  });

  scenario("the wheel zooms and a drag pans", {}, async (ui) => {
    await ui.open(TO_THE_MILL);
    await ui.sees("moves", "E25");
    await ui.drag([15, 12], [10, 12]);
    await ui.inAddress(/view=21,8,24\.15$/);
    await ui.page.mouse.wheel(0, -200);
    await ui.inAddress(/view=.*,36\.\d+$/);
    await ui.sees("pointed", "15,12");
    await ui.press("Fit");
    await ui.inAddress(/goal=26,10$/);
  });

  scenario("a phone pinches to zoom, and nothing overflows", { phone: true }, async (ui) => {
    await ui.open(`${TO_THE_MILL}&view=16,8,10`);
    await ui.sees("moves", "E25");
    const device = await ui.page.context().newCDPSession(ui.page);
    const fingers = (spread: number) =>
      [-spread, spread].map((dx, id) => ({ x: 195 + dx, y: 150, id }));
    await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
    await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(90) });
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await ui.inAddress(/view=.*,30$/);
    for (const selector of ["html", "#settings"]) {
      assert.equal(
        await ui.page.locator(selector).evaluate((box) => box.scrollWidth - box.clientWidth),
        0,
      );
    }
  });
});
