import { byId, setOutput } from "../base/dom.js";

const STORAGE_KEY = "octway-token";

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

/** Resolves once the user has given a token, and rejects if they decline. */
export async function askForToken(): Promise<void> {
  const dialog = byId("sign-in", "dialog");
  const input = byId("auth-token", "input");
  if (!dialog.open) {
    setOutput("sign-in-problem", token ? "The server did not accept that token." : "", "bad");
    input.value = dialog.returnValue = "";
    dialog.showModal();
  }
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (!dialog.returnValue) throw new Error("This server needs a token.");
  token = input.value.trim();
  tabStorage()?.setItem(STORAGE_KEY, token);
}
