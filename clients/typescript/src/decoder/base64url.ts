import { malformed } from "./error.js";

export function fromBase64url(text: string): Uint8Array {
  // atob alone would pass over blanks, and take the standard alphabet too.
  if (/[^\w=-]/.test(text)) throw malformed("the token has a character that is not base64url");
  let binary: string;
  try {
    binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    throw malformed("the token is cut short or wrongly padded");
  }
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

export function toBase64url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
