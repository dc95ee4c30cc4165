// The real server, and clients that last as long as a test.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";

import { Walk } from "octway";
import { Client, type ClientOptions, type UnitEvent } from "octway/client";

/** Long enough for any machine, so that only a fault reaches it. */
export const PATIENCE_MS = 60_000;

export const acrossYard = {
  world: { map: "yard" },
  starts: [{ x: 1, y: 5 }],
  goals: [{ x: 12, y: 4 }],
};

export interface Server {
  readonly address: string;
}

export function serve(t: TestContext): Promise<Server> {
  return start(t, ["serve", fileURLToPath(new URL("../../../maps", import.meta.url))]);
}

/** Its file is in build/, which each run begins by emptying. */
export async function observe(t: TestContext): Promise<Server> {
  const folder = await mkdtemp(fileURLToPath(new URL("scratch-", import.meta.url)));
  return start(t, ["observe", join(folder, "matches.db")]);
}

function start(t: TestContext, command: string[]): Promise<Server> {
  assert.ok(process.env.OCTWAY, "OCTWAY must name the server");
  const words = [...command, "--listen", "127.0.0.1:0"];
  const child = spawn(process.env.OCTWAY, words, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  t.after(async () => {
    child.kill("SIGKILL");
    await exited;
  });

  let log = "";
  return new Promise<Server>((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      log += text;
      const address = /listening on (\S+:\d+)\s/.exec(log)?.[1];
      if (address) resolve({ address });
    });
    exited.then(() => reject(new Error(`the server exited: ${log}`)), reject);
  });
}

export function connect(t: TestContext, servers: { address: string }[], options?: ClientOptions) {
  const addresses = servers.map(({ address }) => address);
  const client = new Client(addresses, { timeoutMs: PATIENCE_MS, ...options });
  t.after(() => client.close());
  return client;
}

export function openField(width: number) {
  return { data: { width, height: 1, cells: new Uint8Array(width) } };
}

export function walking(unit: string, sequence = 1, startTime = 0): UnitEvent {
  const path = { start: { x: 1, y: 5 }, moves: [3 << 3] };
  const walk = new Walk({ path, sequence, startTime, speed: 5000 });
  return { unit, walk, map: "yard", mapHash: "0".repeat(32) };
}
