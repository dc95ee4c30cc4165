// What a live view forgets and which gaps are found, which a page would take too long to show.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Walk } from "../../src/console/base/decoder.js";
import type { UnitEvent } from "../../src/console/replay/events.js";
import { Sequences } from "../../src/console/replay/sequences.js";
import { Timeline } from "../../src/console/replay/timeline.js";

function departure(unit: string, sequence: number, startTime: number): UnitEvent {
  return { unit, map: "", mapHash: "", sequence, startTime };
}

function arrival(unit: string, sequence: number, startTime: number): UnitEvent {
  const walk = new Walk({ path: { start: { x: 0, y: 0 } }, sequence, startTime });
  return { ...departure(unit, sequence, startTime), walk };
}

test("a live view forgets the past, but for the latest departures", () => {
  const timeline = new Timeline();
  const namesAt = (time: number) => timeline.at(time).units.map(({ name }) => name);
  const end = 12_000;
  timeline.add(arrival("staying", 1, 0));
  timeline.add(arrival("about to leave", 1, 0));
  timeline.add(departure("about to leave", 2, end + 1));
  timeline.add(departure("coming back", 1, 0));
  timeline.add(arrival("coming back", 2, end + 1));
  for (let time = 0; time < end; time++) {
    timeline.add(arrival(`imp ${time}`, 1, time));
    timeline.add(departure(`imp ${time}`, 2, time + 1));
    timeline.forgetBefore(time);
  }
  assert.deepEqual(namesAt(end + 1), ["staying", "coming back"]);
  assert.deepEqual(namesAt(5000), ["staying", "about to leave"]);

  // A late walk shows whether its unit's departure is still known.
  for (const unit of ["imp 0", "imp 2000"]) timeline.add(arrival(unit, 0, 0));
  assert.deepEqual(namesAt(end), ["staying", "about to leave", "imp 0"]);
});

test("gaps are the same in whatever order the events come", () => {
  const check = (order: number[]) => {
    const sequences = new Sequences();
    for (const sequence of order) sequences.add(departure("orc", sequence, 0));
    const sorted = [...new Set(order)].sort((a, b) => a - b);
    const pairs = sorted.slice(1).map((after, i) => [sorted[i] ?? NaN, after] as const);
    const expected = pairs.filter(([before, after]) => after > before + 1);
    const found = sequences.gapsOf("orc").map((gap) => [gap.before.sequence, gap.after.sequence]);
    assert.deepEqual(found, expected);
    assert.equal(sequences.unitsWithGaps.has("orc"), expected.length > 0);
  };
  // Every five events with sequences from 0 to 5, repeats included.
  for (let n = 0; n < 6 ** 5; n++) check(Array.from(n.toString(6).padStart(5, "0"), Number));
});
