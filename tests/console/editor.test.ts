import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { type Console, scenario, suite } from "./console.js";
import { octway, openField } from "./server.js";

async function newMap(ui: Console, width: number, height: number, cellSize: number): Promise<void> {
  await ui.fill("Width, px", String(width));
  await ui.fill("Height, px", String(height));
  await ui.fill("Cell, px", String(cellSize));
  await ui.press("New map");
}

function cellsOf(file: string): string[] {
  const lines = octway("map", "convert", file, "--to", "csv").trim().split("\n");
  return lines.filter((line) => !line.startsWith("#"));
}

suite("editor", () => {
  scenario("a map is painted, tried and downloaded", {}, async (ui) => {
    await ui.open("mode=edit");
    await newMap(ui, 256, 128, 32);
    await ui.sees("moves", /^E7$/);
    await ui.drag([3, 0], [3, 3]);
    await ui.sees("headline", "No path");
    await ui.press("Undo");
    await ui.sees("moves", /^E7$/);
    await ui.press("Redo");
    await ui.sees("headline", "No path");
    await ui.control("Mud").check();
    await ui.click([3, 2]);
    await ui.sees("cost", /^9$/);
    await ui.control("Water").check();
    await ui.click([6, 0]);
    await ui.click([7, 0]);
    await ui.page.keyboard.press("Control+z");

    const painted = ["0,0,0,1,0,0,4,0", "0,0,0,1,0,0,0,0", "0,0,0,3,0,0,0,0", "0,0,0,1,0,0,0,0"];
    for (const format of ["JSON", "Lua", "Python"]) {
      const file = await ui.download(format);
      assert.match(
        octway("map", "info", file),
        /8 x 4.*tiles of 32 x 32.*tile 3 +1 cells?, cost 3/s,
      );
      assert.deepEqual(cellsOf(file), painted);
    }
    await ui.control("Bare table").check();
    const bare = JSON.parse(readFileSync(await ui.download("JSON"), "utf8")) as number[][];
    assert.deepEqual(
      bare.map(String),
      painted.map((row) => row.replace("4", "1").replace("3", "0")),
    );
  });

  const slope = {
    "slope.json": '{"octway": "y=up cost=7:2.5 diagonal=1.4", "tiles": [[0,7,0], [0,0,1]]}',
  };
  scenario("a copy downloads as the map that it was made from", { maps: slope }, async (ui) => {
    await ui.open("map=slope&mode=edit");
    await ui.press("Paint a copy of this map");
    const info = (file: string) => octway("map", "info", file);
    assert.equal(info(await ui.download("Lua")), info(join(ui.server.folder, "slope.json")));
  });

  scenario("a cell size that does not divide is refused", {}, async (ui) => {
    await ui.open("map=yard&mode=edit");
    await newMap(ui, 1920, 1080, 32);
    await ui.sees(
      "new-map-problem",
      "32 does not divide the height of 1080. Try a height of 1056 or 1088.",
    );
    await newMap(ui, 40_000, 1, 1);
    await ui.sees("new-map-problem", "too many");
    await ui.sees("map-size", "16 × 9");
  });

  scenario(
    "a big copy travels as patches, and a big new map says it cannot",
    { maps: { "plain.csv": openField(1000, 900) } },
    async (ui) => {
      await ui.open("map=plain&mode=edit&start=100,450&goal=900,450");
      await ui.press("Paint a copy of this map");
      const sent = ui.page.waitForRequest((request) =>
        /"mapHash".*"tile":1/.test(request.postData() ?? ""),
      );
      await ui.drag([500, 400], [500, 500]);
      await sent;
      await ui.sees("moves", /[NS]E/);
      await ui.press("Undo");
      await newMap(ui, 1000, 900, 1);
      await ui.sees("problem", "too big to try paths on");
    },
  );

  scenario("painting is not lost without a warning", {}, async (ui) => {
    const declines = async (action: () => Promise<unknown>) => {
      const asked = ui.page.waitForEvent("dialog").then(async (dialog) => {
        await dialog.dismiss();
        return dialog.type();
      });
      await action();
      return asked;
    };
    await ui.open("map=yard&mode=edit");
    await ui.press("Paint a copy of this map");
    await ui.click([9, 1]);
    assert.equal(await declines(() => ui.press("New map")), "confirm");
    await ui.press("Undo");
    await ui.page.locator("#map-picker").selectOption("town");
    await ui.sees("map-size", "32 × 16");
    await ui.page.locator("#map-picker").selectOption({ label: "✎ yard copy" });
    await ui.press("Redo");
    await ui.sees("unsaved", "Not downloaded yet");
    assert.equal(await declines(() => ui.page.evaluate(() => location.reload())), "beforeunload");
  });
});
