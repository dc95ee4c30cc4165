// Art, shapes, and the tabs for the other operations.

import assert from "node:assert/strict";

import { holdClock } from "./clock.js";
import { FLOOR, INK, PATH, SHUT, WALKER, WALL, WATER } from "./colours.js";
import { type Console, PATIENCE_MS, scenario, suite } from "./console.js";
import { octway, openField } from "./server.js";

function mapOf(fields: object): string {
  const tiles = Array.from({ length: 6 }, () => Array<number>(10).fill(0));
  return JSON.stringify({ format: "octway-map", version: 2, tiles, ...fields });
}

async function hasColour(ui: Console, cell: [number, number], wanted: (colour: string) => boolean) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let colour; !wanted((colour = await ui.colourAt(cell)));)
    assert.ok(Date.now() < deadline, `the cell ${cell.join()} stays ${colour}`);
}

suite("tools", tools, { concurrency: 2 });

function tools(): void {
  scenario("the map's art lies under its cells, and can be turned off", {}, async (ui) => {
    await ui.open("map=town&start=0,7&goal=1,7");
    await ui.sees("moves", "E1");
    const isGrass = (colour: string) => {
      const [red = 0, green = 0, blue = 0] = colour.split(",").map(Number);
      return green > red + 30 && green > blue + 30;
    };
    await hasColour(ui, [12, 12], isGrass);
    await ui.page.locator("#art").uncheck();
    assert.deepEqual([await ui.colourAt([12, 12]), await ui.colourAt([0, 0])], [FLOOR, WALL]);
    await ui.page.locator("#art").check();
    await hasColour(ui, [12, 12], isGrass);
    await ui.page.locator("#map-picker").selectOption("yard");
    await ui.sees("art-state", "none");
  });

  const diamonds = {
    "diamonds.json": mapOf({
      isometric: true,
      tile_width: 64,
      tile_height: 32,
      tiles: [
        [0, 1],
        [0, 0],
      ],
    }),
  };
  scenario("an isometric map is drawn and picked as diamonds", { maps: diamonds }, async (ui) => {
    await ui.open("map=diamonds&start=0,0&goal=0,0&view=1,1,100");
    await ui.sees("map-size", "isometric");
    const box = await ui.page.locator("canvas").boundingBox();
    assert.ok(box);
    const at = (right: number, down: number): [number, number] => [
      box.x + box.width / 2 + right,
      box.y + box.height / 2 + down,
    ];
    // Each is 200 wide and 100 high, and the wall's is on the right.
    assert.deepEqual(
      [await ui.colourOf(at(190, 0)), await ui.colourOf(at(-190, 0))],
      [WALL, FLOOR],
    );
    for (const [right, down, cell] of [
      [100, 45, "1,0"],
      [0, 90, "1,1"],
      [-100, -45, "0,1"],
    ] as const) {
      await ui.page.mouse.move(...at(right, down));
      await ui.sees("pointed", `${cell} ·`);
    }
  });

  const areas = Array.from({ length: 30 }, (_, i) => {
    return { name: `the house of number ${i}`, x: i % 10, y: 2 + Math.floor(i / 10) };
  });
  const crowded = { maps: { "crowded.json": mapOf({ areas }) } };
  scenario("no area's name is printed over another", crowded, async (ui) => {
    await ui.open("map=crowded");
    await ui.sees("headline", "steps");
    const tags = await ui.page.evaluate(async () => {
      const drawn: { x: number; y: number; right: number; bottom: number }[] = [];
      CanvasRenderingContext2D.prototype.roundRect = (x, y, width, height) =>
        void drawn.push({ x, y, right: x + width, bottom: y + height });
      CanvasRenderingContext2D.prototype.clearRect = () => void drawn.splice(0);
      document.querySelector<HTMLElement>("#fit")?.click();
      await new Promise(requestAnimationFrame);
      return drawn;
    });
    assert.ok(tags.length >= 8);
    for (const a of tags) {
      const met = tags.filter(
        (b) => a.x < b.right && b.x < a.right && a.y < b.bottom && b.y < a.bottom,
      );
      assert.equal(met.length, 1);
    }
  });

  scenario("a Travel is shown stage by stage, and obeys each map's doors", {}, async (ui) => {
    await ui.open("map=village/street&mode=travel&start=0,6");
    await ui.control("Arriving at").waitFor();
    await ui.page.locator("#to-map").selectOption("village/cellar");
    await ui.inAddress(/toMap=village\/cellar/);
    await ui.control("Arriving at").fill("2,2");
    await ui.sees("headline", "3 stages to village/cellar, at a cost of 20.28");
    await ui.page
      .getByRole("button", { name: "2 village/inn 8 steps to 10,1, then stairs" })
      .click();
    await ui.page.locator("[aria-current]").filter({ hasText: "village/inn" }).waitFor();
    assert.equal(await ui.colourAt([8, 2]), PATH);

    await ui.click([10, 1]);
    await ui.sees("headline", "No way");
    await ui.page.locator("#map-picker").selectOption("village/street");
    await ui.sees("map-size", "24 × 16");
    await ui.sees("headline", "No way");
  });

  scenario("a Travel says that a cost set on one map holds on them all", {}, async (ui) => {
    await ui.open("map=yard&tiles=1:1");
    await ui.sees("headline", "steps");
    await ui.open("map=village/street&mode=travel");
    await ui.sees("note", "On every map, the agent has its own Wall (cost 1, set on “yard”).");
  });

  const field = { maps: { "field.csv": openField(12, 5) } };
  scenario("a group is selected, ordered and played", field, async (ui) => {
    await ui.open("map=field&mode=group&speed=1&units=0,0;0,2;0,4");
    await ui.sees("selection", "3 of 3 units selected");
    const pass = await holdClock(ui);
    await ui.drag([0, 1], [1, 4]);
    await ui.sees("selection", "2 of 3");
    await ui.click([9, 2]);
    await ui.sees("headline", "They end 1 on the goal and 1 near it.");
    await pass(2500);
    await ui.sees("walk-state", "2 units on the way");

    // A cell that is shut on the way has them planned again.
    await ui.control("shuts").check();
    await ui.click([9, 2]);
    await ui.sees("headline", "They end 2 near it.");
    await pass(60_000);
    await ui.sees("walk-state", "All at rest");
    const colours = [];
    for (let i = 0; i < 25; i++) colours.push(await ui.colourAt([7 + (i % 5), Math.floor(i / 5)]));
    assert.equal(colours.filter((colour) => colour === WALKER).length, 2);
    assert.equal(await ui.colourAt([0, 0]), INK);

    await ui.press("Stop");
    await ui.sees("headline", "Click where the selected should go");
    assert.equal(await ui.colourAt([0, 2]), WALKER);
    await ui.press("Add 12 units");
    await ui.sees("selection", "15 of 15");
    await ui.fill("Size in cells", "2");
    await ui.sees("headline", "The units of a group have size 1");
  });

  scenario(
    "an order that failed is tried again",
    { ...field, failedRequests: true },
    async (ui) => {
      await ui.open("map=field&mode=group&units=0,0");
      await ui.page.route("**/v1/plan", (route) => route.abort(), { times: 1 });
      await ui.sees("headline", "Click where");
      await ui.click([9, 2]);
      await ui.press("Try again");
      await ui.sees("headline", "They end 1 on the goal.");
    },
  );

  scenario("the field of view and a flow field are shown", {}, async (ui) => {
    await ui.open("map=yard&mode=view&start=2,4&radius=6");
    const seen = octway("view", "maps/yard.json", "2,4", "6").match(/^\d+,\d+/gm) ?? [];
    await ui.sees("headline", `${seen.length} cells seen from 2,4`);
    assert.equal(await ui.colourAt([1, 1]), FLOOR);
    const fog = await ui.colourAt([6, 5]);
    assert.notEqual(fog, FLOOR);
    assert.equal(await ui.colourAt([14, 1]), fog);

    await ui.open("map=yard&mode=flow&goal=12,7&flow=2&movement=four_way");
    await ui.sees("headline", "12 cells in the flow to 12,7");
    const [along, across] = [await ui.colourAt([10.15, 7]), await ui.colourAt([10, 7.2])];
    assert.ok(parseInt(along) < parseInt(across) - 30, "an arrow lies along the row");
  });

  scenario("a boat's click shuts water, and floods land", {}, async (ui) => {
    await ui.open("map=town&start=17,0&goal=17,2&tiles=4:1;0:blocked");
    await ui.sees("moves", /^S2$/);
    await ui.click([17, 1]);
    await ui.sees("moves", /E1/);
    assert.equal(await ui.colourAt([17, 1.35]), SHUT);
    await ui.control("Can enter Road").uncheck();
    await ui.control("Can enter Mud").uncheck();
    await ui.click([12, 12]);
    await ui.sees("pointed", "Water, cost 1 · patched");
    assert.equal(await ui.colourAt([12, 12]), WATER);
  });

  const strict = { flags: ["--agent-size", "4"] };
  scenario("a value that cannot be sent is caught at its field", strict, async (ui) => {
    const fault = (name: string) => ui.page.locator(`label:has([name=${name}]) .fault`);
    await ui.open("map=yard&start=0,0&goal=9,0");
    await ui.fill("Size in cells", "70");
    await fault("size").getByText("from 1 to 64").waitFor();
    await ui.fill("Size in cells", "5");
    await fault("size").getByText("limit of 4").waitFor();
    await ui.fill("Size in cells", "1");
    await ui.fill("No nearer than", "2");
    await fault("minRange").getByText("above the range").waitFor();
    await ui.sees("headline", "The least range is above the range");
    await ui.fill("Within range", "2");
    await ui.sees("moves", /^E7$/);
    assert.equal(await ui.page.locator(".fault").count(), 0);
  });

  for (const phone of [false, true]) {
    scenario(
      `the answer stays in sight on a ${phone ? "phone" : "desktop"}`,
      { phone },
      async (ui) => {
        await ui.open("map=town");
        await ui.sees("headline", "steps");
        const before = await ui.page.locator("#moves").boundingBox();
        await ui.page.locator("#reset-doors").scrollIntoViewIfNeeded();
        assert.ok(await ui.page.locator("#settings").evaluate((panel) => panel.scrollTop > 0));
        assert.deepEqual(await ui.page.locator("#moves").boundingBox(), before);
      },
    );
  }
}
