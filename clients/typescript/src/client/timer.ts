export type Cancel = () => void;

// Well within what setTimeout can count.
const LONGEST_TIMER_MS = 2 ** 30;

/**
 * Like setTimeout, but lets the event loop read its sockets once more before it acts. Otherwise a
 * long frame or a collection in this process would be taken for a server's silence.
 */
export function after(ms: number, act: () => void): Cancel {
  let timer: ReturnType<typeof setTimeout>;
  const wait = (leftMs: number): void => {
    timer =
      leftMs > LONGEST_TIMER_MS
        ? setTimeout(wait, LONGEST_TIMER_MS, leftMs - LONGEST_TIMER_MS)
        : setTimeout(() => (timer = setTimeout(act)), leftMs);
  };
  wait(Math.max(0, Math.ceil(ms)));
  return () => clearTimeout(timer);
}
