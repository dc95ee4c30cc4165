import assert from "node:assert/strict";

import { scenario, suite } from "./console.js";
import { openLive, record, TOKEN, walk } from "./recording.js";

const proxied = { proxied: true, token: TOKEN, failedRequests: true };

suite("behind HAProxy, with TLS", () => {
  scenario("a user signs in and gets a path", proxied, async (ui) => {
    await ui.open("map=yard&start=0,0&goal=5,0");
    await ui.signIn(TOKEN);
    await ui.sees("moves", "E5");
    assert.match(ui.page.url(), /^https:/);
  });

  scenario("a spectator follows a match", { ...proxied, recorder: true }, async (ui) => {
    await record(ui, "siege", 5000, [walk("orc", 1, 0, [0, 7])]);
    await openLive(ui, "siege", 5000, TOKEN);
    await ui.sees("unit-count", /^1$/);
    await record(ui, "siege", 5000, [walk("elf", 1, 0, [1, 3])]);
    await ui.sees("unit-count", /^2$/);
  });
});
