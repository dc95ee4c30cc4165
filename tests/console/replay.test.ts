import assert from "node:assert/strict";

import { type Console, scenario, suite } from "./console.js";
import {
  ageMatches,
  departure,
  openLive,
  record,
  TOKEN,
  walk,
  whileRecording,
} from "./recording.js";
import { octway } from "./server.js";

const MARKUP = "<img src=x onerror=alert(1)>/?#&%é\u2028+";
const recorder = { recorder: true };

async function setClockOff(ui: Console, seconds: number): Promise<void> {
  await ui.page.addInitScript((offset) => {
    const now = Date.now.bind(Date);
    Date.now = () => now() + offset;
  }, seconds * 1000);
}

async function reaches(ui: Console, time: number): Promise<void> {
  await ui.page.waitForFunction(
    (text) => document.querySelector<HTMLInputElement>("#tick")?.value === text,
    String(time),
  );
}

/** The page has just the units that `octway replay` has, each at the same place. */
async function agreesWithReplay(ui: Console, time: number): Promise<void> {
  await reaches(ui, time);
  await ui.sees("status", /^(Paused|Live)/);
  const json = octway("replay", ui.server.recording, "--at", String(time), "--json");
  const expected = JSON.parse(json) as Record<string, number[]>;
  await ui.sees("unit-count", new RegExp(`^${Object.keys(expected).length}$`));
  for (const [unit, position] of Object.entries(expected)) {
    await ui.page.locator("#units").selectOption(unit);
    await ui.sees("unit-position", new RegExp(`^${position.join(", ")}$`));
  }
}

// Side by side, since they mostly wait for clocks.
suite("replays", replays, { concurrency: 3 });

function replays(): void {
  scenario("scrubbing places every unit as the recording does", recorder, async (ui) => {
    const legs = { start: { x: 2, y: 2 }, goal: { x: 9, y: 5 }, legs: [7, 3], steps: 1 };
    await record(ui, "duel", 60_000, [
      walk("orc", 3, 30_000, [4, 9]),
      walk("orc", 1, 1000, [0, 7]),
      walk("orc", 2, 2000, [3, 8]),
      walk("elf", 2, 1500, [5, 3]),
      walk("elf", 1, 2500, [20, 12]),
      departure("imp", 2, 3000),
      walk("imp", 3, 31_000, [0, 0], 0),
      { unit: "bat", map: "town", walk: { path: legs, speed: 77, offset: 5, leadX: -400_000 } },
    ]);
    await record(ui, "duel", 60_000, [walk("imp", 1, 1200, [1, 1]), departure("elf", 3, 30_500)]);
    await ui.open("time=0");
    await agreesWithReplay(ui, 0);
    for (const time of [1999, 2777, 3000, 31_234, 30_499, 1250]) {
      await ui.control("Moment").fill(String(time));
      await agreesWithReplay(ui, time);
    }
    await record(ui, "duel", 60_000, [walk("late", 1, 1100, [8, 8])]);
    await agreesWithReplay(ui, 1250);
  });

  scenario("a finished match plays, pauses and ends", recorder, async (ui) => {
    const laps = Array.from({ length: 100 }, (_, i) => walk("orc", i, i * 36_000, [i % 20, 7]));
    await record(ui, "march", 3_565_000, laps);
    await ageMatches(ui, 3600);
    await ui.open("");
    await agreesWithReplay(ui, 0);
    await ui.press("Play");
    await ui.sees("unit-position", /^[1-9]/);
    await ui.press("Pause");
    await ui.sees("status", "Paused");
    const paused = Number(await ui.control("Game time").inputValue());
    await ui.inAddress(new RegExp(`time=${paused}&`));
    await agreesWithReplay(ui, paused);

    // What was loaded at the first speed stops short of the last lap.
    await ui.control("Moment").fill("3540000");
    await agreesWithReplay(ui, 3_540_000);
    await ui.page.locator("#pace").selectOption("64×");
    await ui.press("Play");
    await agreesWithReplay(ui, 3_565_000);
  });

  const tight = { ...recorder, failedRequests: true, flags: ["--reply-bytes", "4096"] };
  scenario("a crowded stretch is shortened, and read in pages", tight, async (ui) => {
    const dashes = Array.from({ length: 400 }, (_, i) => walk("orc", i, i * 10, [i % 20, 7]));
    const crowd = Array.from({ length: 200 }, (_, i) => walk(`elf ${i}`, 1, 0, [i % 20, 3]));
    await record(ui, "brawl", 4000, [...dashes, ...crowd]);
    await ui.open("time=105&unit=orc");
    await ui.sees("unit-position", /^10.015005, 7$/);
    await ui.sees("unit-count", "201");
  });

  scenario("a click selects a unit, and the address shares the moment", recorder, async (ui) => {
    await record(ui, "duel", 9000, [walk("orc", 1, 0, [2, 7]), walk("elf", 1, 0, [2, 12])]);
    await ui.open("time=1000");
    await ui.sees("map-size", "32 × 16");
    await ui.sees("unit-count", /^2$/);
    await ui.click([5, 7]);
    await ui.sees("unit-name", "orc");
    await ui.sees("unit-moves", "E9");
    assert.equal(await ui.colourAt([9, 7]), "27,33,48");
    await ui.page.locator("#units").press("ArrowUp");
    await ui.control("Moment").press("ArrowRight");
    await ui.inAddress(/#match=duel&map=town&time=2000&unit=elf$/);
    await ui.page.reload();
    await ui.sees("unit-position", /^8.002, 12$/);
  });

  const guarded = { ...recorder, token: TOKEN, failedRequests: true };
  scenario("a late spectator misses nothing when the recorder restarts", guarded, async (ui) => {
    await record(ui, "siege", 5000, [
      walk("orc", 1, 4000, [0, 7]),
      walk("orc", 2, 90_000, [9, 9]),
      departure("imp", 2, 3000),
      walk("elf", 1, 4500, [1, 3]),
    ]);
    await openLive(ui, "siege", 5000, TOKEN);
    // With no more news, the clock stops a second past the last.
    await agreesWithReplay(ui, 6000);

    // Held off, so that these events are stored while the page has no stream.
    await ui.page.route("**/events?*", (route) => route.abort());
    await ui.server.kill();
    await ui.sees("status", "Trying again");
    await ui.server.restart();
    await record(ui, "siege", 6000, [walk("bat", 2, 5500, [4, 4]), departure("elf", 3, 5600)]);
    await record(ui, "siege", 6000, [walk("imp", 1, 2000, [2, 2]), walk("bat", 1, 5800, [7, 1])]);
    await ui.page.unrouteAll();
    await agreesWithReplay(ui, 7000);

    await record(ui, "siege", 90_000, [walk("elf", 2, 5000, [6, 6])]);
    await agreesWithReplay(ui, 91_000);
    await ui.press("Pause");
    await ui.inAddress(/time=91000/);
    await ui.press("Live");
    await ui.sees("status", "Live");
  });

  const both = { ...recorder, failedRequests: true, firefox: true };
  scenario("the live view follows a match, and says when the recorder stalls", both, async (ui) => {
    await record(ui, "siege", 5000, [walk("orc", 1, 4000, [0, 7])]);
    await openLive(ui, "siege", 5000);
    await agreesWithReplay(ui, 6000);
    ui.server.pause();
    await ui.sees("status", "The recorder is not answering");
    ui.server.resume();
    await record(ui, "siege", 9000, [walk("elf", 1, 8000, [1, 3])]);
    await agreesWithReplay(ui, 10_000);
    await ui.server.kill();
    await ui.sees("status", "Trying again");
    await ui.server.restart();
    await ui.sees("status", /^Live/);
  });

  scenario("a moment that is awaited shows no units", recorder, async (ui) => {
    await record(ui, "march", 60_000, [walk("orc", 1, 0, [0, 7]), walk("orc", 2, 50_000, [4, 9])]);
    await ui.open("time=1000&unit=orc");
    await agreesWithReplay(ui, 1000);
    ui.server.pause();
    await ui.control("Moment").fill("51000");
    await ui.sees("status", "Loading");
    await ui.sees("unit-count", "–");
    assert.ok(await ui.page.locator("#unit-position").isHidden());
    assert.equal(await ui.page.locator("#unit-state").textContent(), "");
    ui.server.resume();
    await agreesWithReplay(ui, 51_000);
  });

  scenario("a spectator whose clock is fast sees a match live", recorder, async (ui) => {
    await setClockOff(ui, 15);
    await record(ui, "siege", 5000, [walk("orc", 1, 0, [0, 7])]);
    await openLive(ui, "siege", 5000);
  });

  scenario("a spectator whose clock is slow sees that a match is over", recorder, async (ui) => {
    await setClockOff(ui, -3600);
    await record(ui, "siege", 5000, [walk("orc", 1, 0, [0, 7])]);
    await ageMatches(ui, 11);
    await ui.open("");
    await ui.sees("status", "Paused");
  });

  scenario("a time outside the match is held to it", recorder, async (ui) => {
    await record(ui, "duel", 9000, [walk("orc", 1, 2000, [0, 7])]);
    const isHeldTo = async (time: number) => {
      await ui.inAddress(new RegExp(`time=${time}(&|$)`));
      await agreesWithReplay(ui, time);
    };
    await ui.open("time=99999999999999999999");
    await isHeldTo(9000);
    await ui.open("time=-5");
    await isHeldTo(2000);
    const field = ui.control("Game time");
    for (const [typed, time] of Object.entries({ "9001": 9000, "-1": 2000, "3500": 3500 })) {
      await field.clear();
      await field.pressSequentially(typed);
      await field.press("Enter");
      await isHeldTo(time);
    }
  });

  scenario("a replay points out a gap, but not an overridden walk", recorder, async (ui) => {
    await record(ui, "duel", 60_000, [
      walk("orc", 7, 0, [0, 7]),
      walk("orc", 8, 5000, [1, 7]),
      walk("orc", 9, 2000, [2, 7]),
      departure("elf", 3, 3000),
      walk("elf", 1, 0, [0, 3]),
    ]);
    await ui.open("time=2500");
    await ui.sees("gaps", /of 1 unit. “elf” lacks event 2, before time 3000.$/);
    await record(ui, "duel", 60_000, [walk("elf", 2, 50_000, [1, 3])]);
    await ui.sees("gaps", "No gaps");
  });

  scenario("live points out a gap, but not what came before it joined", recorder, async (ui) => {
    const early = [walk("imp", 2, 100, [1, 1]), departure("imp", 3, 200)];
    await record(ui, "siege", 5000, [...early, walk("orc", 1, 0, [0, 7])]);
    await openLive(ui, "siege", 5000);
    await ui.sees("gaps", "No gaps");
    await record(ui, "siege", 5000, [walk("imp", 1, 0, [1, 1]), walk("orc", 4, 4000, [5, 7])]);
    await ui.sees("gaps", /of 1 unit. “orc” lacks events 2 to 3, before time 4000.$/);
  });

  scenario("a long match is searched for gaps only when asked", recorder, async (ui) => {
    await record(ui, "siege", 5000, [walk("orc", 1, 0, [0, 7])]);
    const long = { name: "siege", events: "250001", ticksPerSecond: 1000, recordedAt: "1" };
    await ui.page.route("**/v1/matches?*", (route) => route.fulfill({ json: { matches: [long] } }));
    await ui.open("");
    await ui.press("Look for gaps");
    await ui.sees("gaps", "The recorder did not send the whole match");
  });

  const failing = { ...recorder, failedRequests: true };
  scenario("a spectator begins again when a backup is restored", failing, async (ui) => {
    const backup = `${ui.server.recording}.backup`;
    await record(ui, "siege", 5000, [walk("orc", 1, 0, [0, 7])]);
    octway("replay", ui.server.recording, "--backup", backup);
    await record(ui, "siege", 5000, [walk("elf", 1, 0, [1, 3])]);
    await openLive(ui, "siege", 5000);
    await ui.sees("unit-count", /^2$/);
    await ui.server.restore(backup);
    await ui.sees("unit-count", /^1$/);
    await ui.sees("status", "Live");
  });

  const phone = { ...recorder, phone: true };
  scenario("hostile names stay text, and a doubtful map is pointed out", phone, async (ui) => {
    await ui.open("");
    await ui.sees("status", "Waiting for a match");
    await record(ui, MARKUP, 5000, [{ ...walk(MARKUP, 1, 0, [-40, 7]), map: MARKUP }]);
    await whileRecording(ui, MARKUP, 5000, () => ui.sees("ground-notice", "no map called “<img"));
    await ui.page.locator("#units").selectOption(MARKUP);
    await ui.sees("unit-position", /^-31, 7$/);
    const streamed = { ...walk(`${MARKUP}2`, 1, 0, [1, 1]), mapHash: "0123456789abcdef" };
    await record(ui, MARKUP, 5000, [streamed]);
    for (const id of ["match-picker", "ground-picker", "units", "unit-name"])
      await ui.sees(id, "<img src=x");
    await ui.page.locator("#ground-picker").selectOption("town");
    await ui.sees("ground-notice", "another version of “town”");
    assert.equal(await ui.page.locator("img").count(), 0);
  });
}
