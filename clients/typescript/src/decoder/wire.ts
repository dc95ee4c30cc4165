// As much of the protobuf wire format as paths and walks need.

import { invalid, malformed } from "./error.js";
import { checkUint32 } from "./integers.js";

const VARINT = 0;
const FIXED64 = 1;
const DELIMITED = 2;
const FIXED32 = 5;

export function zigzag(value: number): number {
  return ((value << 1) ^ (value >> 31)) >>> 0;
}

export function unzigzag(value: number): number {
  return (value >>> 1) ^ -(value & 1);
}

/** Reads the fields of one message. `name` is what an error calls the field. */
export class Reader {
  readonly #bytes: Uint8Array;
  #at = 0;
  #wireType = VARINT;

  constructor(bytes: Uint8Array) {
    // A WebSocket gives an ArrayBuffer, which has no length and so would read as an empty message.
    if (!ArrayBuffer.isView(bytes) || bytes.length !== bytes.byteLength) {
      throw invalid("bytes must be a Uint8Array: wrap an ArrayBuffer in one");
    }
    this.#bytes = bytes;
  }

  /** Yields each field's number. The caller then reads or skips its value. */
  *fields(): Generator<number> {
    while (this.#at < this.#bytes.length) {
      const tag = checkUint32("a tag", this.#varint("a tag"));
      if (tag >>> 3 === 0) throw malformed("a field has the number 0");
      this.#wireType = tag & 7;
      yield tag >>> 3;
    }
  }

  /** Exact below 2^53, and never rounded to less than that. */
  uint64(name: string): number {
    this.#expect(name, VARINT);
    return this.#varint(name);
  }

  uint32(name: string): number {
    return checkUint32(name, this.uint64(name));
  }

  sint32(name: string): number {
    return unzigzag(this.uint32(name));
  }

  delimited(name: string): Uint8Array {
    this.#expect(name, DELIMITED);
    return this.#take(name, this.#varint(name));
  }

  /** Appends to `values`, whether the field is packed or not. */
  repeated(name: string, values: number[]): void {
    if (this.#wireType === VARINT) {
      values.push(this.uint32(name));
      return;
    }
    const packed = new Reader(this.delimited(name));
    while (packed.#at < packed.#bytes.length) values.push(packed.uint32(name));
  }

  skip(): void {
    const name = "an unknown field";
    if (this.#wireType === VARINT) this.#varint(name);
    else if (this.#wireType === FIXED64) this.#take(name, 8);
    else if (this.#wireType === FIXED32) this.#take(name, 4);
    else this.delimited(name);
  }

  #expect(name: string, wireType: number): void {
    if (this.#wireType !== wireType) throw malformed(`${name} has wire type ${this.#wireType}`);
  }

  #take(name: string, count: number): Uint8Array {
    if (count > this.#bytes.length - this.#at) throw malformed(`${name} is cut short`);
    this.#at += count;
    return this.#bytes.subarray(this.#at - count, this.#at);
  }

  #varint(name: string): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.#bytes[this.#at++];
      if (byte === undefined) throw malformed(`${name} is cut short`);
      if (scale === 2 ** 63 && byte > 1) throw malformed(`${name} is past 64 bits`);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }
}

/** Writes one message, leaving out zeros and empty lists as protobuf does. */
export class Writer {
  readonly #bytes: number[] = [];

  uint(field: number, value: number): this {
    return value === 0 ? this : this.#varint((field << 3) | VARINT).#varint(value);
  }

  sint32(field: number, value: number): this {
    return this.uint(field, zigzag(value));
  }

  delimited(field: number, bytes: Uint8Array): this {
    this.#varint((field << 3) | DELIMITED).#varint(bytes.length);
    for (const byte of bytes) this.#bytes.push(byte);
    return this;
  }

  packed(field: number, values: readonly number[]): this {
    if (values.length === 0) return this;
    const packed = new Writer();
    for (const value of values) packed.#varint(value);
    return this.delimited(field, packed.finish());
  }

  finish(): Uint8Array {
    return Uint8Array.from(this.#bytes);
  }

  #varint(value: number): this {
    for (; value >= 128; value = Math.floor(value / 128)) this.#bytes.push((value % 128) | 128);
    this.#bytes.push(value);
    return this;
  }
}
