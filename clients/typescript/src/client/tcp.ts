import { connect } from "node:net";

import type { Transport } from "./transport.js";

const MOST_UNSENT_BYTES = 1024 * 1024;

export const tcp: Transport = (address, events) => {
  const [, ipv6, name, port] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(address) ?? [];
  if (port === undefined) throw new TypeError(`the address "${address}" is not HOST:PORT`);

  const socket = connect({ host: ipv6 ?? name, port: Number(port), noDelay: true })
    .on("connect", () => events.opened())
    .on("data", (bytes) => events.received(bytes))
    .on("drain", () => events.emptied())
    .on("error", (error: NodeJS.ErrnoException) => events.closed(error.code ?? error.message))
    .on("end", () => events.closed("the server closed the connection"));
  return {
    send(bytes) {
      // The requests of one tick share a system call.
      if (socket.writableCorked === 0) {
        socket.cork();
        process.nextTick(() => socket.uncork());
      }
      socket.write(bytes);
    },
    isFull: () => socket.writableNeedDrain && socket.writableLength >= MOST_UNSENT_BYTES,
    close: () => socket.destroy(),
  };
};
