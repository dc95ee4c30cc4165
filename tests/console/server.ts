import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const OCTWAY = process.env.OCTWAY ?? "octway";
const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export function octway(...words: string[]): string {
  return execFileSync(OCTWAY, words, { cwd: ROOT, encoding: "utf8" });
}

export interface ServerOptions {
  /** Served beside the samples: each file's name and text. */
  readonly maps?: Record<string, string>;
  readonly token?: string;
  readonly flags?: string[];
}

/** The real server, with a folder of its own. */
export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "octway-console-"));
  /** Known once the server is ready. */
  readonly origin: Promise<string>;
  readonly stop: () => Promise<void>;

  constructor({ maps, token, flags = [] }: ServerOptions) {
    const words = ["serve", "maps", ...flags, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"];
    for (const [name, text] of Object.entries(maps ?? {})) words.push(this.write(name, text));
    if (token) words.push("--token-file", this.write("token", token));
    const child = spawn(OCTWAY, words, { cwd: ROOT, stdio: ["ignore", "ignore", "pipe"] });
    const closed = once(child, "close");

    let log = "";
    this.origin = new Promise((resolve, reject) => {
      child.stderr.on("data", (bytes: Buffer) => {
        log += bytes.toString();
        const origin = /http on (http:\/\/[\d.:]+)/.exec(log)?.[1];
        if (origin && log.includes("listening on")) resolve(origin);
      });
      closed.then(() => reject(new Error(`octway serve ended:\n${log}`)), reject);
    });
    this.stop = async () => {
      child.kill("SIGKILL");
      await closed;
      rmSync(this.folder, { recursive: true, force: true });
    };
  }

  write(name: string, text: string): string {
    const file = join(this.folder, name);
    writeFileSync(file, text);
    return file;
  }
}

/** A CSV map of floor. */
export function openField(width: number, height: number): string {
  return `${Array<number>(width).fill(0).join()}\n`.repeat(height);
}
