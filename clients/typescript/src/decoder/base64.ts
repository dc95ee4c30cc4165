import { malformed } from "./error.js";

const MOST_ARGUMENTS = 8192;

// Plain loops, since the console passes whole maps through these two.
export function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let i = 0; i < bytes.length; i += MOST_ARGUMENTS) {
    binary += String.fromCharCode(...bytes.subarray(i, i + MOST_ARGUMENTS));
  }
  return btoa(binary);
}

export function fromBase64url(text: string): Uint8Array {
  // atob alone would pass over blanks, and take the standard alphabet too.
  if (/[^\w=-]/.test(text)) throw malformed("the token has a character that is not base64url");
  try {
    return fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    throw malformed("the token is cut short or wrongly padded");
  }
}

export function toBase64url(bytes: Uint8Array): string {
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
