import type { Console } from "./console.js";

/** Stops the page's clock, but not its timers. Returns a function that moves it on. */
export async function holdClock(ui: Console): Promise<(milliseconds: number) => Promise<void>> {
  let time = 0;
  const set = () => ui.page.evaluate((now) => void (performance.now = () => now), time);
  await set();
  return async (milliseconds) => {
    time += milliseconds;
    await set();
  };
}
