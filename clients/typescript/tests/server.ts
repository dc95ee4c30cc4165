// The real server, and clients that last as long as a test.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";

import { Client, type ClientOptions } from "octway/client";

/** Long enough for any machine, so that only a fault reaches it. */
export const PATIENCE_MS = 60_000;

export const acrossYard = {
  world: { map: "yard" },
  starts: [{ x: 1, y: 5 }],
  goals: [{ x: 12, y: 4 }],
};

export interface Server {
  readonly address: string;
  stop(signal: NodeJS.Signals): Promise<void>;
}

/** In build/, which each run begins by emptying. */
export async function scratchFile(): Promise<string> {
  return join(await mkdtemp(fileURLToPath(new URL("scratch-", import.meta.url))), "file");
}

export function serve(t: TestContext, listen = "127.0.0.1:0", flags: string[] = []) {
  const map = fileURLToPath(new URL("../../../maps/yard.json", import.meta.url));
  return start(t, ["serve", map, "--listen", listen, ...flags]);
}

export async function observe(t: TestContext, file?: string, listen = "127.0.0.1:0") {
  return start(t, ["observe", file ?? (await scratchFile()), "--listen", listen]);
}

function start(t: TestContext, command: string[]): Promise<Server> {
  assert.ok(process.env.OCTWAY, "OCTWAY must name the server");
  const child = spawn(process.env.OCTWAY, command, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  const stop = async (signal: NodeJS.Signals): Promise<void> => {
    child.kill(signal);
    await exited;
  };
  t.after(() => stop("SIGKILL"));

  let log = "";
  return new Promise<Server>((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      log += text;
      const address = /listening on (\S+:\d+)\s/.exec(log)?.[1];
      if (address) resolve({ address, stop });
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
