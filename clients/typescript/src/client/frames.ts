// A frame is a 4-byte big-endian length, then one message.

const PREFIX_BYTES = 4;
const MAX_FRAME_BYTES = 128 * 2 ** 20;

function concat(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function frame(...parts: Uint8Array[]): Uint8Array {
  const bytes = concat([new Uint8Array(PREFIX_BYTES), ...parts]);
  new DataView(bytes.buffer).setUint32(0, bytes.length - PREFIX_BYTES);
  return bytes;
}

/** Cuts a stream into messages. It holds only what has come, whatever a length promises. */
export class FrameReader {
  #pieces: Uint8Array[] = [];
  #held = 0;
  #needed = PREFIX_BYTES;

  /** The messages that `piece` completes. Throws at a frame that is too long. */
  *read(piece: Uint8Array): Generator<Uint8Array, void> {
    this.#pieces.push(piece);
    this.#held += piece.length;
    if (this.#held < this.#needed) return;

    const bytes = concat(this.#pieces);
    const view = new DataView(bytes.buffer);
    let at = 0;
    for (;;) {
      const length = bytes.length - at < PREFIX_BYTES ? 0 : view.getUint32(at);
      if (length > MAX_FRAME_BYTES) throw new Error(`a frame of ${length} bytes is over 128 MiB`);
      this.#needed = PREFIX_BYTES + length;
      if (bytes.length - at < this.#needed) break;
      yield bytes.subarray(at + PREFIX_BYTES, at + this.#needed);
      at += this.#needed;
    }
    this.#pieces = [bytes.slice(at)];
    this.#held = bytes.length - at;
  }
}
