import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";

import { type Console, scenario, suite } from "./console.js";
import { octway, openField, ROOT } from "./server.js";

async function newMap(ui: Console, width: number, height: number, cellSize: number): Promise<void> {
  await ui.fill("Width, px", String(width));
  await ui.fill("Height, px", String(height));
  await ui.fill("Cell, px", String(cellSize));
  await ui.press("New map");
}

async function openFile(ui: Console, file: string): Promise<void> {
  await ui.page.locator("#open-file").setInputFiles(file);
}

/** All that a map holds. */
function lossless(file: string, ...flags: string[]): string {
  return octway("map", "convert", file, "--to", "octway", ...flags);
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

    ui.page.on("dialog", (dialog) => void dialog.accept());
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
    await ui.press("Edit a copy of this map");
    await ui.sees("map-picker", "slope copy");
    const info = (file: string) => octway("map", "info", file);
    assert.equal(info(await ui.download("Lua")), info(join(ui.server.folder, "slope.json")));
  });

  scenario("a copy is downloaded and opened again, whole", { firefox: true }, async (ui) => {
    const originals = {
      town: lossless("maps/town.tmx"),
      "village/street": lossless("maps/village/street.tmx"),
      "harbour/Quay": lossless("maps/harbour.ldtk", "--set", "level=Quay"),
      hexes: lossless("maps/hexes.tmx"),
    };
    for (const [name, original] of Object.entries(originals)) {
      await ui.open(`map=${name}&mode=edit`);
      await ui.page
        .locator(`#map-picker option[value="${name}"]:checked`)
        .waitFor({ state: "attached" });
      await ui.sees("map-size", "×");
      await ui.press("Edit a copy of this map");
      await ui.sees("map-picker", `✎ ${name.replace(/.*\//, "")} copy`);
      await ui.fill("Map name", "old port");
      const file = await ui.download("Download");
      assert.match(file, /old port\.json$/);
      assert.equal(lossless(file), original);

      const renamed = join(ui.server.folder, "again.json");
      renameSync(file, renamed);
      await openFile(ui, renamed);
      await ui.sees("map-picker", "✎ again");
      assert.equal(lossless(await ui.download("Download")), original);
    }
  });

  scenario(
    "other files are opened, or refused with the cause",
    { failedRequests: true },
    async (ui) => {
      await ui.open("mode=edit");
      await ui.sees("headline", "");
      await openFile(ui, join(ROOT, "maps/town.tmx"));
      await ui.sees("new-map-problem", "it needs town_tiles.tsx");
      await openFile(ui, join(ROOT, "maps/harbour.ldtk"));
      await ui.sees("new-map-problem", "level=Quay");
      await ui.fill("Options to read it with", "level=Quay blocked=3");
      await ui.press("Open again");
      await ui.sees("map-size", "20 × 10");

      // This one is too big to be sent, so the page reads it.
      const large = lossless(ui.server.write("large.csv", openField(800, 700)));
      await openFile(ui, ui.server.write("large.json", large.replace("[0,0,", "[0,256,")));
      await ui.sees("new-map-problem", "Row 0 of “tiles” is not 800 whole numbers");
      await openFile(ui, ui.server.write("large.json", large.replace("false", '"no"')));
      await ui.sees("new-map-problem", '"y_up" is of the wrong type');
      await openFile(ui, ui.server.write("large.json", large.replace("square", "SQUARE")));
      await ui.sees("map-size", "800 × 700");
      assert.equal(lossless(await ui.download("Download")), large);
    },
  );

  scenario("terrain, areas, barriers and links are drawn, and kept", {}, async (ui) => {
    await ui.open("mode=edit");
    await newMap(ui, 256, 96, 32);
    await ui.sees("moves", /^E7$/);
    await ui.press("Add terrain");
    await ui.page.keyboard.type("<i>Lava");
    await ui.control("Price of tile 5").fill("4");
    await ui.drag([2, 0], [2, 2]);
    await ui.sees("cost", /^10$/);

    await ui.control("One-way").check();
    await ui.drag([4.6, 0], [4.6, 2]);
    await ui.sees("headline", "No path");
    await ui.press("Undo");
    await ui.drag([4.4, 0], [4.4, 2]);
    await ui.sees("cost", /^10$/);
    await ui.control("Fence").check();
    await ui.click([5.4, 1]);
    await ui.sees("moves", /[NS]E1/);

    await ui.control("Area").check();
    await ui.drag([3, 0], [3, 2]);
    await ui.control("Area at 3,0").fill("gate");
    await ui.press("Shut gate");
    await ui.sees("headline", "No path");
    await ui.press("Shut gate");
    await ui.control("Link").check();
    await ui.click([7, 2]);
    await ui.fill("To the map", "town");
    await ui.fill("To the cell or area", "west gate");
    await ui.press("Remove the area at 3,0");
    await ui.press("Undo");

    const info = octway("map", "info", await ui.download("Download"));
    assert.match(info, /barriers +4 cells.*tile 5 +3 cells, cost 4, "<i>Lava"/s);
    assert.match(info, /area +3,0,1,3 "gate".*warp +7,2,1,1 .*"town".*"west gate"/s);
    assert.equal(await ui.page.locator("#panel i").count(), 0);
  });

  scenario("what the path obeys is in the download, or is said not to be", {}, async (ui) => {
    await ui.open("map=town&mode=edit&start=0,7&goal=26,10");
    await ui.press("Shut mill door");
    await ui.press("Edit a copy of this map");
    await ui.sees("map-picker", "town copy");
    await ui.control("Goal").fill("25,8");
    await ui.control("Cost of Road").fill("0.75");
    await ui.fill("Diagonal cost", "1.25");
    await ui.sees("unkept", /cost of Road, the agent's diagonal cost, and 1 shut or opened place/);
    await ui.sees("cost", /^19\.25$/);
    await ui.press("Write them into the map");
    await ui.page.locator("#unkept").waitFor({ state: "hidden" });
    await ui.sees("cost", /^19\.25$/);
    const file = await ui.download("Download");
    assert.match(octway("find", file, "0,7", "25,8"), /cost 19\.25/);
    assert.equal(cellsOf(file)[10]?.split(",")[26], "1");

    const warned = ui.page.waitForEvent("dialog").then(async (dialog) => {
      await dialog.dismiss();
      return dialog.message();
    });
    await ui.press("Lua");
    assert.match(await warned, /cannot hold this map's terrain names and areas/);
  });

  scenario("Ctrl+Z after typing undoes strokes, and no typing", { firefox: true }, async (ui) => {
    await ui.open("mode=edit");
    await newMap(ui, 256, 32, 32);
    await ui.sees("moves", /^E7$/);
    await ui.click([3, 0]);
    await ui.sees("headline", "No path");
    for (const label of ["Cost of Mud", "Price of tile 0"]) {
      await ui.control(label).selectText();
      await ui.page.keyboard.type("2");
    }
    await ui.click([5, 0]);
    for (let i = 0; i < 3; i++) await ui.page.keyboard.press("Control+z");
    await ui.sees("cost", /^14$/);
    assert.equal(await ui.control("Cost of Mud").inputValue(), "2");
    await ui.page.keyboard.press("Control+Shift+z");
    await ui.sees("headline", "No path");
  });

  scenario("a download that the server would refuse is caught", {}, async (ui) => {
    await ui.open("mode=edit");
    await newMap(ui, 256, 32, 32);
    await ui.sees("moves", /^E7$/);
    await ui.fill("Map name", "octway");
    await ui.page.locator(".fault").getByText("other than octway").waitFor();
    await ui.control("Tile 0 is open").uncheck();
    await ui.press("Download");
    await ui.sees("remark", "Every cell blocks");
    await ui.sees("unsaved", "Not downloaded yet");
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
      await ui.press("Edit a copy of this map");
      await ui.sees("map-picker", "plain copy");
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
    await ui.press("Edit a copy of this map");
    await ui.sees("map-picker", "yard copy");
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
