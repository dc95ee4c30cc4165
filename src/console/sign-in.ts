import { byId, setOutput } from "./dom.js";

const STORAGE_KEY = "octway-token";

export function savedToken(): string | null {
  return sessionStorage.getItem(STORAGE_KEY);
}

/** Resolves once the user has given a token, and rejects if they decline. */
export async function askForToken(): Promise<void> {
  const dialog = byId("sign-in", "dialog");
  const input = byId("auth-token", "input");
  if (!dialog.open) {
    setOutput(
      "sign-in-problem",
      savedToken() ? "The server did not accept that token." : "",
      "bad",
    );
    input.value = dialog.returnValue = "";
    dialog.showModal();
  }
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (!dialog.returnValue) throw new Error("This server needs a token.");
  sessionStorage.setItem(STORAGE_KEY, input.value.trim());
}
