// Hexagons, barriers and links.

import assert from "node:assert/strict";

import { holdClock } from "./clock.js";
import { FLOOR, INK, ONE_WAY, PATH, WALL } from "./colours.js";
import { type Console, scenario, suite } from "./console.js";
import { octway } from "./server.js";

function table(value: (x: number, y: number) => number): number[][] {
  return Array.from({ length: 8 }, (_, y) => Array.from({ length: 10 }, (_, x) => value(x, y)));
}

/** 10 x 8, with a wall at 4,3. */
function mapOf(fields: object): string {
  const tiles = table((x, y) => Number(x === 4 && y === 3));
  return JSON.stringify({ format: "octway-map", version: 2, tiles, ...fields });
}

/** A wall between 2,1 and 3,1, a ledge from 6,4 down to 6,5, and no way SE from 7,1. */
const BARRED: Partial<Record<string, number>> = { "2,1": 1, "3,1": 16, "6,5": 64, "7,1": 2 };
const barriers = table((x, y) => BARRED[`${x},${y}`] ?? 0);
const warps = [{ name: "gate", x: 9, y: 7, to_map: "<b>far" }];
const maps = {
  "fenced.json": mapOf({ barriers, warps }),
  "hive.json": mapOf({ grid: "hex-odd-rows", barriers }),
  "<b>far.json": mapOf({}),
};

/** The pixel of a point on the plane, in a view of 60 pixels to a cell that is centred on 4,4. */
const VIEW = "view=4,4,60";
async function pixelAt(ui: Console, x: number, y: number, down = 1): Promise<[number, number]> {
  const box = await ui.page.locator("canvas").boundingBox();
  assert.ok(box);
  return [box.x + box.width / 2 + (x - 4) * 60, box.y + box.height / 2 + (y - 4) * 60 * down];
}

function centreOf(grid: string, x: number, y: number): [number, number] {
  const rows = grid.endsWith("rows");
  const [along, across] = rows ? [x, y] : [y, x];
  const shift = across % 2 === Number(grid.includes("odd")) ? 0.5 : 0;
  const [u, v] = [along + 0.5 + shift, ((across + 0.5) * Math.sqrt(3)) / 2];
  return rows ? [u, v] : [v, u];
}

async function colourOnHive(ui: Console, x: number, y: number, right = 0): Promise<string> {
  const [u, v] = centreOf("odd-rows", x, y);
  return ui.colourOf(await pixelAt(ui, u + right, v));
}

suite("hexagons, barriers and links", () => {
  for (const grid of ["odd-rows", "even-rows", "odd-columns", "even-columns"]) {
    const both = {
      "down.json": mapOf({ grid: `hex-${grid}` }),
      "up.json": mapOf({ grid: `hex-${grid}`, y_up: true }),
    };
    scenario(`${grid} are drawn and picked as hexagons`, { maps: both }, async (ui) => {
      for (const [name, down] of Object.entries({ down: 1, up: -1 })) {
        await ui.open(`map=${name}&start=0,0&goal=1,0&${VIEW}`);
        await ui.sees("map-size", `hexagons, y ${name}`);
        const [x, y] = centreOf(grid, 4, 3);
        // Towards a tip it is still this hexagon, and as far towards a side the next.
        const [tip, side] = grid.endsWith("rows") ? [0, 0.54] : [0.54, 0];
        const inside = await pixelAt(ui, x + tip, y + side, down);
        const outside = await pixelAt(ui, x + side * 1.1, y + tip * 1.1, down);
        await ui.page.mouse.move(0, 0);
        assert.equal(await ui.colourOf(inside), WALL);
        assert.equal(await ui.colourOf(outside), FLOOR);
        await ui.page.mouse.move(...inside);
        await ui.sees("pointed", /^4,3 · Wall/);
        await ui.page.mouse.move(...outside);
        await ui.sees("pointed", grid.endsWith("rows") ? /^5,3 / : /^4,4 /);
      }
    });
  }

  scenario(
    "paths, walks and ranges keep to the hexagons",
    { maps, failedRequests: true },
    async (ui) => {
      await ui.open(`map=hive&start=0,0&goal=0,4&size=3&movement=any_angle&mode=paste&${VIEW}`);
      await ui.sees("headline", "Paste a path");
      assert.ok(await ui.page.locator("[name=size]").isDisabled());
      const grid = { y_axis: "down", tiling: "hex-odd-rows" };
      const paste = async (moves: string) => {
        const description = { meta: { version: 2 }, grid, start: [0, 0], path: { moves } };
        await ui.fill("Description, token", JSON.stringify(description));
        await ui.press("Draw");
      };
      await paste("SE2");
      await ui.sees("headline", "Refused");
      await paste("S4");
      await ui.sees("headline", "legal");
      assert.equal(await colourOnHive(ui, 0, 1, -0.02), PATH);

      // Seven steps at 5 a second. Its three diagonals would take 250 ms more on squares.
      await paste("S,SE,S,SE,S,SE,S");
      await ui.sees("cost", /^7$/);
      const pass = await holdClock(ui);
      await ui.press("Play");
      await pass(1400);
      await ui.sees("walk-state", "Arrived at 3,7");

      await ui.open(`map=hive&mode=range&start=7,2&budget=1&${VIEW}`);
      await ui.sees("headline", /^7 cells/);
      assert.notEqual(await colourOnHive(ui, 6, 1, 0.3), FLOOR);
      assert.equal(await colourOnHive(ui, 8, 1, -0.3), FLOOR);
    },
  );

  scenario("walls, one-way sides and links are shown", { maps }, async (ui) => {
    await ui.open(`map=fenced&start=0,0&goal=1,0&${VIEW}`);
    await ui.sees("headline", "1 step");
    assert.equal(await ui.colourOf(await pixelAt(ui, 3, 1.5)), INK);
    assert.equal(await ui.colourOf(await pixelAt(ui, 6.2, 5)), ONE_WAY);
    assert.notEqual(await ui.colourOf(await pixelAt(ui, 7.86, 1.86)), FLOOR);
    await ui.page.mouse.move(...(await pixelAt(ui, 6.5, 5.5)));
    await ui.sees("pointed", /barred N$/);
    await ui.page.mouse.move(...(await pixelAt(ui, 9.5, 7.5)));
    await ui.sees("pointed", /to <b>far$/);
    assert.notEqual(await ui.colourOf(await pixelAt(ui, 9.15, 7.15)), FLOOR);
  });

  scenario("fences are drawn on hexagons, and obeyed", { maps }, async (ui) => {
    await ui.open(`map=hive&mode=edit&start=2,1&goal=3,1&${VIEW}`);
    await ui.sees("cost", /^2$/);
    await ui.press("Edit a copy of this map");
    const [x, y] = centreOf("odd-rows", 2, 1);
    await ui.control("Start").fill("0,1");
    await ui.control("Goal").fill("5,1");
    await ui.sees("cost", /^6$/);
    await ui.control("No fence").check();
    await ui.page.mouse.click(...(await pixelAt(ui, x + 0.4, y)));
    await ui.sees("moves", /^E5$/);
    await ui.control("Fence").check();
    await ui.page.mouse.click(...(await pixelAt(ui, x + 0.2, y + 0.35)));
    await ui.sees("pointed", /^2,1 .*barred SE$/);
    assert.match(octway("map", "info", await ui.download("Download")), /grid +hex-odd-rows/);
  });

  scenario("a replay puts a unit on its hexagon", { maps, recorder: true }, async (ui) => {
    const walk = { path: { start: { x: 6, y: 1 }, goal: { x: 6, y: 1 } }, sequence: 1 };
    const response = await fetch(`${await ui.server.origin}/v1/record`, {
      method: "POST",
      body: JSON.stringify({ match: "m", events: [{ unit: "bee", map: "hive", walk }] }),
    });
    assert.equal((await response.text()).trim(), "{}");
    await ui.open(`match=m&map=hive&time=0&${VIEW}`);
    await ui.sees("map-size", "hexagons");
    await ui.sees("unit-count", /^1$/);
    assert.notEqual(await colourOnHive(ui, 6, 1), FLOOR);
    assert.equal(await colourOnHive(ui, 2, 1, 0.5), INK);
    await ui.page.mouse.click(...(await pixelAt(ui, ...centreOf("odd-rows", 6, 1))));
    await ui.sees("unit-name", "bee");
  });
});
