import type { InfoReply, Replies } from "./messages.js";
import { askForToken, savedToken } from "./sign-in.js";

const PATIENCE_MS = 60_000;

export interface Answer<Reply> {
  readonly reply: Reply;
  readonly mapHash: string | null;
  /** The server's own time, without the network. */
  readonly milliseconds: number;
}

export async function getInfo(): Promise<InfoReply> {
  return (await call<InfoReply>("maps")).reply;
}

export function post<Route extends keyof Replies>(route: Route, request: object) {
  return call<Replies[Route]>(route, JSON.stringify(request));
}

async function call<Reply>(route: string, body?: string): Promise<Answer<Reply>> {
  let response = await send(route, body);
  while (response.status === 401) {
    await askForToken();
    response = await send(route, body);
  }
  if (!response.ok) throw new Error(await refusalOf(response));
  return {
    reply: (await response.json()) as Reply,
    mapHash: response.headers.get("Octway-Map-Hash"),
    milliseconds: Number(/dur=([\d.]+)/.exec(response.headers.get("Server-Timing") ?? "")?.[1]),
  };
}

async function send(route: string, body?: string): Promise<Response> {
  const token = savedToken();
  try {
    return await fetch(`v1/${route}`, {
      method: body ? "POST" : "GET",
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  } catch {
    throw new Error("The server is not answering. Is octway serve still running?");
  }
}

async function refusalOf(response: Response): Promise<string> {
  // A proxy's error page is not JSON.
  const body = (await response.json().catch(() => null)) as { error?: { message?: string } } | null;
  return `The server refused (${response.status}): ${body?.error?.message ?? response.statusText}`;
}
