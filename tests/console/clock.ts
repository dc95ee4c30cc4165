import type { Console } from "./console.js";

/** Stops the page's clock, but not its timers. Returns a function that moves it on. */
export async function holdClock(ui: Console): Promise<(milliseconds: number) => Promise<void>> {
  let time = 0;
  // The game's clock ignores time that passes while an answer is awaited.
  const set = async () => {
    await ui.page.waitForFunction((now) => {
      if (document.getElementById("answer")?.getAttribute("aria-busy") !== "false") return false;
      performance.now = () => now;
      return true;
    }, time);
  };
  await set();
  return async (milliseconds) => {
    time += milliseconds;
    await set();
  };
}
