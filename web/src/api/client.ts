import { signal } from "@preact/signals";
import createClient from "openapi-fetch";
import type { paths } from "./schema";
import { token } from "./token";

/** The folder that the page was served from, so that a proxy may put the server below a path. */
export const baseUrl = new URL(".", location.href).href.slice(0, -1);

/** Why the server last turned the token down. */
export const denial = signal<string | undefined>();

/** Whether the last call got an answer from the server itself. */
export const reachable = signal(true);

export const unreachable = "The server cannot be reached.";

/** A refusal by the server. Any other error of a call means that it could not be reached. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
  ) {
    super(detail);
  }
}

export function isRefusal(error: unknown, code?: string): error is Refusal {
  return error instanceof Refusal && (code ? error.code === code : error.status < 500);
}

export function causeOf(error: unknown): string {
  return error instanceof Refusal ? error.message : unreachable;
}

/** Words a cause anew once the outage that it tells of is over, so that it never stands beside "Live". */
export function asOfNow(cause: string): string {
  return cause === unreachable && reachable.value
    ? "The connection was lost, so this may not have been done. It is back now."
    : cause;
}

/** Sends a request with the token, unless it has one of its own, and throws unless it succeeds. */
export async function send(request: Request): Promise<Response> {
  const [kept, trial] = [token.peek(), request.headers.has("Authorization")];
  if (kept && !trial) request.headers.set("Authorization", `Bearer ${kept}`);
  const response = await fetch(request, { cache: "no-store" }).catch((error: unknown) => {
    if (!request.signal.aborted || request.signal.reason?.name === "TimeoutError") reachable.value = false;
    throw error;
  });
  // A proxy's error is no problem document.
  const problem: { code?: string; detail?: string } = response.ok ? {} : await response.json().catch(() => ({}));
  reachable.value = Boolean(problem.code) || ![502, 503, 504].includes(response.status);
  if (response.ok) return response;
  if (!reachable.peek()) throw new Error(`a proxy answered with the status ${response.status}`);
  const detail = problem.detail ?? `The server answered with the status ${response.status}.`;
  if (response.status === 401 && !trial && kept === token.peek()) denial.value = detail;
  throw new Refusal(response.status, problem.code ?? "", detail);
}

export const api = createClient<paths>({ baseUrl, fetch: send });

export async function bodyOf<T>(call: Promise<{ data?: T }>): Promise<NonNullable<T>> {
  const { data } = await call;
  if (data === undefined || data === null) throw new Refusal(502, "", "The server's answer is empty.");
  return data;
}

export interface PageQuery {
  limit: number;
  cursor?: string;
}

export async function allOf<T>(
  page: (query: PageQuery) => Promise<{ data?: { items: T[]; next: string | null } }>,
): Promise<T[]> {
  const all: T[] = [];
  let cursor: string | undefined;
  do {
    const { items, next } = await bodyOf(page({ limit: 1000, cursor }));
    all.push(...items);
    cursor = next ?? undefined;
  } while (cursor);
  return all;
}
