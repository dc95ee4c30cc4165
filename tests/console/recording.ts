// A game that records a match, for the tests of the replay view.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import type { Console } from "./console.js";

export const TOKEN = "correct-horse-battery-staple";

/** Three cells a second, eastwards. */
export function walk(
  unit: string,
  sequence: number,
  startTime: number,
  [x, y]: [number, number],
  steps = 9,
) {
  const moves = steps ? [steps * 8] : [];
  const path = { start: { x, y }, goal: { x: x + steps, y }, moves, steps };
  return { unit, map: "town", walk: { path, sequence, startTime, speed: 3001 } };
}

export function departure(unit: string, sequence: number, startTime: number) {
  return { unit, map: "town", walk: { sequence, startTime } };
}

export async function record(
  ui: Console,
  match: string,
  now: number,
  events: object[],
): Promise<void> {
  const response = await fetch(`${await ui.server.origin}/v1/record`, {
    method: "POST",
    headers: { Authorization: `Bearer ${TOKEN}`, Connection: "close" },
    body: JSON.stringify({ match, now, events }),
  });
  assert.equal(await response.text().then((text) => text.trim()), "{}");
}

/** Keeps a match growing during `steps`, so that it opens live however slow they are. */
export async function whileRecording(
  ui: Console,
  match: string,
  now: number,
  steps: () => Promise<void>,
): Promise<void> {
  const done = steps().then(() => true);
  while (!(await Promise.race([done, sleep(1000, false)]))) await record(ui, match, now, []);
}

/** Opens the page on a match that is being recorded, and signs in if the recorder has a token. */
export function openLive(ui: Console, match: string, now: number, token?: string): Promise<void> {
  return whileRecording(ui, match, now, async () => {
    await ui.open("");
    if (token) await ui.signIn(token);
    await ui.sees("status", /^Live/);
  });
}

/** Puts the recorder's clock on in its lists of matches, so that they are over without a wait. */
export async function ageMatches(ui: Console, seconds: number): Promise<void> {
  await ui.page.route("**/v1/matches?*", async (route) => {
    try {
      const response = await route.fetch();
      const headers = response.headers();
      headers.date = new Date(Date.parse(headers.date ?? "") + seconds * 1000).toUTCString();
      await route.fulfill({ response, headers });
    } catch {
      // The page goes on asking while the scenario is cleared away.
    }
  });
}
