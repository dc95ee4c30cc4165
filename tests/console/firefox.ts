// Debian's Firefox, driven through WebDriver BiDi, since it lacks Playwright's own patches.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import playwright, { type Browser, type BrowserType } from "playwright-core";

const { _bidiFirefox: bidiFirefox } = playwright as unknown as { _bidiFirefox: BrowserType };

/** Playwright turns off updates and telemetry. With no names either, it can reach only numbers. */
const OFFLINE_PREFERENCES = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};
const CHOSEN_FOLDER = 2;
const POLL_MS = 20;

export class Firefox {
  readonly browser: Promise<Browser>;
  readonly #home = mkdtempSync(join(tmpdir(), "octway-firefox-"));
  readonly #downloads = join(this.#home, "downloads");

  constructor() {
    mkdirSync(this.#downloads);
    this.browser = bidiFirefox.launch({
      executablePath: process.env.FIREFOX,
      env: { ...process.env, HOME: this.#home, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
      firefoxUserPrefs: {
        ...OFFLINE_PREFERENCES,
        "browser.download.folderList": CHOSEN_FOLDER,
        "browser.download.dir": this.#downloads,
        // The panel would take the next click.
        "browser.download.alwaysOpenPanel": false,
      },
    });
  }

  async close(): Promise<void> {
    await (await this.browser).close();
    rmSync(this.#home, { recursive: true, force: true, maxRetries: 5 });
  }

  /**
   * Waits for a download, and moves it to `folder`. Playwright has no event for that of a blob, so
   * this watches the one folder that all pages share: only one may download at a time.
   */
  async takeDownload(folder: string, patienceMs: number): Promise<string> {
    for (let waited = 0; waited < patienceMs; waited += POLL_MS) {
      const name = this.#finishedDownload();
      if (name) {
        renameSync(join(this.#downloads, name), join(folder, name));
        return join(folder, name);
      }
      await sleep(POLL_MS);
    }
    assert.fail("Firefox saved no file");
  }

  /** Firefox holds the name with an empty file, and then renames a .part file over it. */
  #finishedDownload(): string | undefined {
    const names = readdirSync(this.#downloads);
    const [name] = names;
    if (!name || names.some((each) => each.endsWith(".part"))) return undefined;
    const size = statSync(join(this.#downloads, name), { throwIfNoEntry: false })?.size;
    return size ? name : undefined;
  }
}
