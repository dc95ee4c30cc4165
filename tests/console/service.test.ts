import assert from "node:assert/strict";

import { scenario, suite } from "./console.js";
import { openField } from "./server.js";

const TOKEN = "correct-horse-battery-staple";
const MARKUP = "<img src=x onerror=alert(1)>";
const ESCAPED = MARKUP.replace("<", "&lt;");
const HOSTILE_MAP = `<map orientation="orthogonal" width="4" height="2" tilewidth="8" tileheight="8">
  <objectgroup name="Collision"><object x="0" y="8" width="8" height="8"/></objectgroup>
  <objectgroup name="Things"><object name="${ESCAPED}" type="door" x="16" y="0" width="8" height="16"/></objectgroup>
</map>`;

suite("service", () => {
  scenario(
    "a token is asked for, and kept out of the address",
    { token: TOKEN, failedRequests: true },
    async (ui) => {
      await ui.open("map=yard&start=0,0&goal=5,0");
      await ui.fill("Server token", "a wrong guess");
      await ui.press("Sign in");
      await ui.sees("sign-in-problem", "did not accept");
      await ui.page.keyboard.press("Escape");
      await ui.sees("problem", "needs a token");
      await ui.press("Try again");
      await ui.fill("Server token", TOKEN);
      await ui.press("Sign in");
      await ui.sees("moves", "E5");
      await ui.control("Goal").fill("6,0");
      await ui.inAddress(/\/#map=yard&start=0,0&goal=6,0$/);
      await ui.page.reload();
      await ui.sees("moves", "E6");
    },
  );

  scenario(
    "hostile names stay text, and a wide door shuts whole",
    { maps: { [`${MARKUP}.tmx`]: HOSTILE_MAP } },
    async (ui) => {
      await ui.open(`map=${encodeURIComponent(MARKUP)}&start=0,0&goal=3,0`);
      await ui.sees("moves", "E3");
      await ui.click([2, 1]);
      await ui.sees("headline", "No path");
      for (const id of ["map-picker", "areas", "pointed"]) await ui.sees(id, MARKUP);
      assert.equal(await ui.page.locator("img").count(), 0);
    },
  );

  const failing = { failedRequests: true };
  scenario("a refusal and an outage are said plainly, with no storage", failing, async (ui) => {
    await ui.page.addInitScript(() => {
      Object.defineProperty(window, "sessionStorage", {
        get: () => {
          throw new DOMException("Site data is blocked.", "SecurityError");
        },
      });
    });
    await ui.open("map=yard&start=0,0&goal=5,0&minRange=2");
    await ui.sees("problem", /refused \(400\): .*min_range/);
    await ui.fill("Within range", "2");
    await ui.sees("moves", "E3");
    await ui.page.locator("#problem").waitFor({ state: "hidden" });
    await ui.server.stop();
    await ui.click([8, 8]);
    await ui.sees("problem", "The server is not answering");
    await ui.sees("headline", "No answer");
  });

  const reloading = { maps: { "field.csv": openField(4, 4) }, flags: ["--reload-ms", "20"] };
  scenario("a map that the server has reloaded is fetched again", reloading, async (ui) => {
    await ui.open("map=field&start=0,0&goal=3,0");
    await ui.sees("moves", "E3");
    ui.server.write("field.csv", openField(6, 4));
    const maps = `${await ui.server.origin}/v1/maps`;
    while (!/"width": ?6,/.test(await (await ui.page.request.get(maps)).text()));
    await ui.click([1, 3]);
    await ui.sees("map-size", "6 × 4");
  });
});
