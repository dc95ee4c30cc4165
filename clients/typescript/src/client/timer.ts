export type Cancel = () => void;

/**
 * Like setTimeout, but lets the event loop read its sockets once more before it acts. Otherwise a
 * long frame or a collection in this process would be taken for a server's silence.
 */
export function after(ms: number, act: () => void): Cancel {
  let timer = setTimeout(() => (timer = setTimeout(act)), Math.max(0, Math.ceil(ms)));
  return () => clearTimeout(timer);
}
