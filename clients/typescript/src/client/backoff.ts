const FIRST_REST_MS = 10;
const LONGEST_REST_MS = 1000;

/** How long an address rests after it fails. */
export class Backoff {
  restsUntil = -Infinity;
  #nextRestMs = FIRST_REST_MS;

  fail(now: number): void {
    if (now < this.restsUntil) return;
    this.restsUntil = now + this.#nextRestMs * (1 - Math.random() / 2);
    this.#nextRestMs = Math.min(2 * this.#nextRestMs, LONGEST_REST_MS);
  }

  reset(): void {
    this.#nextRestMs = FIRST_REST_MS;
  }
}
