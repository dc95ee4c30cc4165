import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const OCTWAY = process.env.OCTWAY ?? "octway";
export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export function octway(...words: string[]): string {
  return execFileSync(OCTWAY, words, { cwd: ROOT, encoding: "utf8", maxBuffer: Infinity });
}

export interface ServerOptions {
  /** Served beside the samples: each file's name and text. */
  readonly maps?: Record<string, string>;
  /** In place of the samples, the folder "served" with these files in it. */
  readonly folder?: Record<string, string>;
  readonly token?: string;
  readonly recorder?: boolean;
  readonly flags?: string[];
}

function launch(words: string[], http: string) {
  const addresses = ["--listen", "127.0.0.1:0", "--http", http];
  const child = spawn(OCTWAY, [...words, ...addresses], {
    cwd: ROOT,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const closed = once(child, "close");

  let log = "";
  const origin = new Promise<string>((resolve, reject) => {
    child.stderr.on("data", (bytes: Buffer) => {
      log += bytes.toString();
      const announced = /http on (http:\/\/[\d.:]+)/.exec(log)?.[1];
      if (announced && log.includes("listening on")) resolve(announced);
    });
    closed.then(() => reject(new Error(`octway ended:\n${log}`)), reject);
  });
  const kill = async (): Promise<void> => {
    child.kill("SIGKILL");
    await closed;
  };
  return { origin, kill, child };
}

/** The real server, with a folder of its own. */
export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "octway-console-"));
  readonly recording = join(this.folder, "matches.db");
  readonly served = join(this.folder, "served");
  /** Known once the server is ready. */
  readonly origin: Promise<string>;
  readonly #words: string[];
  #running: ReturnType<typeof launch>;

  constructor({ maps, folder, token, recorder, flags = [] }: ServerOptions) {
    const command = recorder ? ["observe", this.recording, "--maps"] : ["serve"];
    const words = (this.#words = [...command, folder ? this.served : "maps", ...flags]);
    mkdirSync(this.served);
    for (const [name, text] of Object.entries(folder ?? {})) this.write(`served/${name}`, text);
    for (const [name, text] of Object.entries(maps ?? {})) {
      if (recorder) words.push("--maps");
      words.push(this.write(name, text));
    }
    if (token) words.push("--token-file", this.write("token", token));
    this.#running = launch(words, "127.0.0.1:0");
    this.origin = this.#running.origin;
  }

  readonly stop = async (): Promise<void> => {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  };

  kill(): Promise<void> {
    return this.#running.kill();
  }

  /** It keeps its connections, and answers nothing until it is resumed. */
  pause(): void {
    this.#running.child.kill("SIGSTOP");
  }

  resume(): void {
    this.#running.child.kill("SIGCONT");
  }

  /** After a kill, at the same origin. */
  async restart(): Promise<void> {
    this.#running = launch(this.#words, new URL(await this.origin).host);
    await this.#running.origin;
  }

  /** Stops the recorder, and starts it on a backup. */
  async restore(backup: string): Promise<void> {
    await this.kill();
    for (const log of ["wal", "shm"]) rmSync(`${this.recording}-${log}`, { force: true });
    renameSync(backup, this.recording);
    await this.restart();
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
