/**
 * Begins to open a byte stream to `address`, and reports on it later through `events`. It throws
 * only if the address can never work, which fails the requests that wait.
 */
export type Transport = (address: string, events: LinkEvents) => Link;

export interface Link {
  /** Called only once the link has opened. If it throws, the link counts as lost. */
  send(bytes: Uint8Array): void;
  /** Whether enough is unsent that requests should wait. If so, `emptied` must follow. */
  isFull?(): boolean;
  close(): void;
}

export interface LinkEvents {
  opened(): void;
  /** The stream may be cut into pieces anywhere. The client keeps `bytes`. */
  received(bytes: Uint8Array): void;
  /** A link that was full has sent what it held. */
  emptied(): void;
  /** The link ended, or could not be opened. Only the first call counts. */
  closed(cause: string): void;
}
