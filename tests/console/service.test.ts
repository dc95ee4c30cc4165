import assert from "node:assert/strict";

import { scenario, suite } from "./console.js";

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
      for (const guess of ["x".repeat(100_000), "wrong", "x".repeat(1024), "pässwörd", " "]) {
        await ui.fill("Server token", guess);
        await ui.press("Sign in");
        await ui.sees("sign-in-problem", "did not accept");
        await ui.page.waitForFunction(() => !document.querySelector("dialog")?.returnValue);
      }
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

  const failing = { failedRequests: true, flags: ["--patches", "1"] };
  scenario("a refusal and an outage are said plainly, with no storage", failing, async (ui) => {
    await ui.page.addInitScript(() => {
      Object.defineProperty(window, "sessionStorage", {
        get: () => {
          throw new DOMException("Site data is blocked.", "SecurityError");
        },
      });
    });
    await ui.open("map=yard&start=0,0&goal=5,0&patches=9,1,1,1,1;9,2,1,1,1");
    await ui.sees("problem", /refused \(413\): .*patches/);
    await ui.press("Reset doors and cells");
    await ui.sees("moves", "E5");
    await ui.page.locator("#problem").waitFor({ state: "hidden" });
    await ui.server.stop();
    await ui.click([8, 8]);
    await ui.sees("problem", "The server is not answering");
    await ui.sees("headline", "No answer");
  });
});
