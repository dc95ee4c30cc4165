import { byId, setOutput } from "../base/dom.js";

const STORAGE_KEY = "octway-token";
/** All that a server's token can be. A longer one would be turned away before it was looked at. */
const POSSIBLE_TOKEN = /^[!-~]{1,1024}$/;

let token = tabStorage()?.getItem(STORAGE_KEY) ?? "";

/** A browser that blocks site data has none, and the token then lasts as long as the page. */
function tabStorage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

export function savedToken(): string {
  return token;
}

let asking: Promise<void> | undefined;

/** Resolves once the user has given a token, and rejects if they decline. */
export function askForToken(): Promise<void> {
  return (asking ??= askUntilPossible().finally(() => (asking = undefined)));
}

async function askUntilPossible(): Promise<void> {
  let given = await ask(Boolean(token));
  while (!POSSIBLE_TOKEN.test(given)) given = await ask(true);
  token = given;
  tabStorage()?.setItem(STORAGE_KEY, token);
}

async function ask(wasRefused: boolean): Promise<string> {
  const dialog = byId("sign-in", "dialog");
  const input = byId("auth-token", "input");
  setOutput("sign-in-problem", wasRefused ? "The server did not accept that token." : "", "bad");
  input.value = dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (!dialog.returnValue) throw new Error("This server needs a token.");
  return input.value.trim();
}
