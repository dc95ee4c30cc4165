// The console as a user meets it. Every scenario also checks that the page logs no error, stays on
// its own origin, and puts no map on the server.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test, type TestContext, type TestOptions } from "node:test";

import { type Browser, chromium, type Page, type Route } from "playwright-core";

import { Firefox } from "./firefox.js";
import { startProxy } from "./proxy.js";
import { Server, type ServerOptions } from "./server.js";

/** Only a fault takes this long. */
export const PATIENCE_MS = 60_000;
const OFFLINE_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

type Cell = [x: number, y: number];

interface Options extends ServerOptions {
  readonly phone?: boolean;
  /** Chromium itself logs each request that fails. */
  readonly failedRequests?: boolean;
  /** Runs in Firefox too. There it cannot be a phone, or download while another scenario does. */
  readonly firefox?: boolean;
  /** The page is reached through HAProxy, with TLS. */
  readonly proxied?: boolean;
}

type Steps = (ui: Console) => Promise<void>;

let browser: Browser;
/** Started by the first scenario that needs it. */
let firefox: Firefox | undefined;

export function suite(name: string, tests: () => void, options: TestOptions = {}): void {
  void describe(name, options, () => {
    before(async () => {
      const args = [...OFFLINE_FLAGS, "--disable-quic", "--disable-gpu"];
      browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
    });
    after(async () => {
      await Promise.all([browser.close(), firefox?.close()]);
      firefox = undefined;
    });
    tests();
  });
}

export function scenario(name: string, options: Options, steps: Steps): void {
  test(name, (t) => run(t, options, steps));
  if (options.firefox)
    test(`${name}, in Firefox`, (t) => run(t, options, steps, (firefox ??= new Firefox())));
}

async function run(t: TestContext, options: Options, steps: Steps, inFirefox?: Firefox) {
  const server = new Server(options);
  t.after(server.stop);
  const proxy = options.proxied ? await startProxy(server) : undefined;
  if (proxy) t.after(proxy.stop);
  const origin = proxy?.origin ?? (await server.origin);
  const page = await ((await inFirefox?.browser) ?? browser).newPage({
    viewport: options.phone ? { width: 390, height: 800 } : { width: 1200, height: 700 },
    hasTouch: options.phone,
    ignoreHTTPSErrors: options.proxied,
  });
  t.after(() => page.context().close());
  page.setDefaultTimeout(PATIENCE_MS);

  const faults = faultsOf(page, origin, options);
  await steps(
    inFirefox
      ? new ConsoleInFirefox(page, server, origin, inFirefox)
      : new Console(page, server, origin),
  );
  assert.deepEqual(faults, []);
}

/** A list that grows as the page does what it must not. */
function faultsOf(page: Page, origin: string, options: Options): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    const expected = options.failedRequests && message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !expected) faults.push(message.text());
  });
  page.on("request", (request) => {
    const url = new URL(request.url());
    if (url.origin !== origin || url.pathname.includes("put_map")) faults.push(url.href);
  });
  return faults;
}

export class Console {
  constructor(
    readonly page: Page,
    readonly server: Server,
    /** The server's, or that of a proxy before it. */
    readonly origin: string | Promise<string> = server.origin,
  ) {}

  async open(fragment: string): Promise<void> {
    await this.page.goto(`${await this.origin}/#${fragment}`);
  }

  async signIn(token: string): Promise<void> {
    await this.fill("Server token", token);
    await this.press("Sign in");
  }

  /** Waits until an element is visible and has this text in it. */
  async sees(id: string, text: string | RegExp): Promise<void> {
    const element = this.page.locator(`#${id}`);
    try {
      await element.filter({ hasText: text }).waitFor();
    } catch {
      assert.fail(`#${id} has "${await element.textContent()}", not ${text}`);
    }
  }

  control(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  async choose(setting: string, label: string): Promise<void> {
    await this.page.locator(`select[name=${setting}]`).selectOption({ label });
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async fill(label: string, text: string): Promise<void> {
    await this.page.getByLabel(label).fill(text);
  }

  /** Holds back the next request to a route, which `action` causes. Gives a function that frees it. */
  async holdBack(name: string, action: () => Promise<void>): Promise<() => Promise<void>> {
    const url = `**/v1/${name}`;
    let hold: (route: Route) => void = () => assert.fail();
    const held = new Promise<Route>((resolve) => (hold = resolve));
    await this.page.route(url, hold, { times: 1 });
    await Promise.all([this.page.waitForRequest(url), action()]);
    const route = await held;
    return async () => {
      await route.continue();
      await (await route.request().response())?.finished();
      await this.#nextFrame();
    };
  }

  /** Gives the file that a button saves. */
  async download(button: string): Promise<string> {
    const [saved] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    const file = join(this.server.folder, saved.suggestedFilename());
    await saved.saveAs(file);
    return file;
  }

  async inAddress(pattern: RegExp): Promise<void> {
    await this.page.waitForURL(pattern);
  }

  /** Where a cell is on the screen, for a map with y down that is fitted to the canvas. */
  async pixelOf([x, y]: Cell): Promise<Cell> {
    const size = await this.page.locator("#map-size", { hasText: "×" }).textContent();
    const [width = NaN, height = NaN] = size?.match(/\d+/g)?.map(Number) ?? [];
    const box = await this.page.locator("canvas").boundingBox();
    assert.ok(box);
    const scale = 0.92 * Math.min(box.width / width, box.height / height);
    return [
      box.x + box.width / 2 + (x + 0.5 - width / 2) * scale,
      box.y + box.height / 2 + (y + 0.5 - height / 2) * scale,
    ];
  }

  /** The page finds the cell under the pointer by the canvas's size at the last frame. */
  async #nextFrame(): Promise<void> {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async click(cell: Cell): Promise<void> {
    await this.#nextFrame();
    await this.page.mouse.click(...(await this.pixelOf(cell)));
  }

  async drag(from: Cell, to: Cell): Promise<void> {
    const { mouse } = this.page;
    await this.#nextFrame();
    await mouse.move(...(await this.pixelOf(from)));
    await mouse.down();
    await mouse.move(...(await this.pixelOf(to)), { steps: 4 });
    await mouse.up();
  }

  async colourAt(cell: Cell): Promise<string> {
    return this.colourOf(await this.pixelOf(cell));
  }

  /** The red, green and blue of a pixel, after the next frame. */
  async colourOf(pixel: Cell): Promise<string> {
    return this.page.locator("canvas").evaluate(async (canvas: HTMLCanvasElement, [x, y]) => {
      await new Promise(requestAnimationFrame);
      const { left, top } = canvas.getBoundingClientRect();
      return String(
        canvas
          .getContext("2d")
          ?.getImageData(x - left, y - top, 1, 1)
          .data.slice(0, 3),
      );
    }, pixel);
  }
}

class ConsoleInFirefox extends Console {
  constructor(
    page: Page,
    server: Server,
    origin: string,
    private readonly firefox: Firefox,
  ) {
    super(page, server, origin);
  }

  /** In Firefox, `goto` never returns if only the fragment changes. */
  override async open(fragment: string): Promise<void> {
    if (this.page.url().startsWith(await this.origin))
      await this.page.evaluate((hash) => void (location.hash = hash), fragment);
    else await super.open(fragment);
  }

  override async download(button: string): Promise<string> {
    await this.press(button);
    return this.firefox.takeDownload(this.server.folder, PATIENCE_MS);
  }
}
