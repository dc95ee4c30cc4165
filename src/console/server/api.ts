import type { Transform } from "../base/transform.js";
import type { FileReport, InfoReply, MatchList, Pasted, Replies } from "./messages.js";
import { askForToken, savedToken } from "./sign-in.js";

const PATIENCE_MS = 60_000;
const POLL_PATIENCE_MS = 2000;
/** A stream is asked to say something this often, so that a stalled recorder is soon noticed. */
export const HEARTBEAT_MS = 500;
/** A stream that is silent for this long is taken to be dead, and not just slow. */
const SILENCE_MS = 10_000;

export interface Received<Reply> {
  readonly reply: Reply;
  readonly mapHash: string | null;
  /** The server's own time, without the network. */
  readonly milliseconds: number;
}

export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly reason: string,
  ) {
    super(`The server refused (${status}): ${reason}`);
  }
}

export async function getInfo(): Promise<InfoReply> {
  return (await call<InfoReply>("maps")).reply;
}

/** `date` is the recorder's clock as it answered, in seconds since 1970. */
export async function getMatches(after: string): Promise<MatchList & { date: number }> {
  const route = `matches?after=${encodeURIComponent(after)}`;
  const response = await admitted(() => send(route, undefined, AbortSignal.timeout(PATIENCE_MS)));
  const date = Date.parse(response.headers.get("Date") ?? "") || Date.now();
  return { ...((await response.json()) as MatchList), date: date / 1000 };
}

/** It is asked again and again, so it waits little, and never asks for a token. */
export async function getFileReport(): Promise<FileReport> {
  const response = await send("files", undefined, AbortSignal.timeout(POLL_PATIENCE_MS));
  if (!response.ok) throw await refusalOf(response);
  return (await response.json()) as FileReport;
}

export function getArt(map: string) {
  const route = `maps/${encodeURIComponent(map)}/art?timeout_ms=${PATIENCE_MS}`;
  return call<{ png?: string; projection?: Transform }>(route);
}

/** In the lossless format, as is the next. */
export function getMapFile(map: string): Promise<Received<unknown>> {
  return call(`maps/${encodeURIComponent(map)}/file`);
}

export async function readMap(file: File, options: string): Promise<unknown> {
  const query = new URLSearchParams({ file: file.name, set: options });
  return (await call(`read_map?${query.toString()}`, file)).reply;
}

export async function readPath(text: string): Promise<Pasted> {
  return (await call<Pasted>("read_path", text)).reply;
}

export function post<Route extends keyof Replies>(
  route: Route,
  request: object,
  signal?: AbortSignal,
) {
  return call<Replies[Route]>(route, JSON.stringify(request), signal);
}

async function call<Reply>(
  route: string,
  body?: BodyInit,
  signal?: AbortSignal,
): Promise<Received<Reply>> {
  const response = await admitted(() => {
    const patience = AbortSignal.timeout(PATIENCE_MS);
    return send(route, body, signal ? AbortSignal.any([signal, patience]) : patience);
  });
  return {
    reply: (await response.json()) as Reply,
    mapHash: response.headers.get("Octway-Map-Hash"),
    milliseconds: Number(/dur=([\d.]+)/.exec(response.headers.get("Server-Timing") ?? "")?.[1]),
  };
}

/** Yields the id and data of each server-sent event. Unlike an EventSource, it sends the token. */
export async function* stream(path: string, after: string, signal: AbortSignal) {
  const route = `${path}?after=${after}&timeout_ms=${HEARTBEAT_MS}`;
  const silence = new AbortController();
  const either = AbortSignal.any([signal, silence.signal]);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const patience = (): AbortSignal => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), SILENCE_MS);
    return either;
  };
  try {
    const { body } = await admitted(() => send(route, undefined, patience()));
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let text; (text = (await reader?.read())?.value); patience()) {
      const messages = (unfinished + text).split("\n\n");
      unfinished = messages.pop() ?? "";
      for (const message of messages) {
        const [, id, data] = /(?:^|\n)id: (\d+)\ndata: ([^\n]+)/.exec(message) ?? [];
        if (id && data) yield { id, data };
      }
    }
  } catch (error) {
    // Each browser has its own words for these, and none says what was lost.
    if (silence.signal.aborted) throw new Error("The recorder is not answering.");
    throw error instanceof TypeError ? new Error("The connection was lost.") : error;
  } finally {
    clearTimeout(timer);
    silence.abort();
  }
}

async function admitted(ask: () => Promise<Response>): Promise<Response> {
  let response = await ask();
  while (response.status === 401) {
    await askForToken();
    response = await ask();
  }
  if (!response.ok) throw await refusalOf(response);
  return response;
}

async function send(route: string, body?: BodyInit, signal?: AbortSignal): Promise<Response> {
  const token = savedToken();
  try {
    return await fetch(`v1/${route}`, {
      method: body ? "POST" : "GET",
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body,
      signal,
    });
  } catch {
    throw new Error("The server is not answering. Is octway still running?");
  }
}

async function refusalOf(response: Response): Promise<Refusal> {
  // A proxy's error page is not JSON.
  const body = (await response.json().catch(() => null)) as { error?: { message?: string } } | null;
  return new Refusal(response.status, body?.error?.message ?? response.statusText);
}
