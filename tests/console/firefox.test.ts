// What browsers do in their own ways: drags, keys, and files in and out.

import assert from "node:assert/strict";

import { scenario, suite } from "./console.js";
import { octway } from "./server.js";

suite("in both browsers", () => {
  scenario("strokes are undone, and the map is downloaded", { firefox: true }, async (ui) => {
    await ui.open("mode=edit");
    await ui.fill("Width, px", "256");
    await ui.fill("Height, px", "128");
    await ui.fill("Cell, px", "32");
    await ui.press("New map");
    await ui.sees("moves", /^E7$/);
    await ui.drag([3, 0], [3, 3]);
    await ui.sees("headline", "No path");
    await ui.page.keyboard.press("Control+z");
    await ui.sees("moves", /^E7$/);
    await ui.press("Redo");
    await ui.sees("headline", "No path");
    await ui.click([6, 1]);
    await ui.press("Undo");
    for (const format of ["JSON", "Lua"]) {
      const csv = octway("map", "convert", await ui.download(format), "--to", "csv");
      assert.match(csv, /^(0,0,0,1,0,0,0,0\n){4}/m);
    }
  });
});
