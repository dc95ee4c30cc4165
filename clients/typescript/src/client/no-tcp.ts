// Bundles for a browser get this in place of tcp.ts.

import type { Transport } from "./transport.js";

export const tcp: Transport = () => {
  throw new TypeError("a browser has no TCP: give the client a transport");
};
