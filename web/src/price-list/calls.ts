import { api, bodyOf, Refusal } from "../api/client";
import type { Agent, PriceListPreview } from "../api/types";

/** The server's limit. A browser that is refused in the middle of an upload reports only a lost connection. */
export const mostMebibytes = 32;

/** A file as it was when it was chosen, so that what is saved is what was previewed. */
export interface Chosen {
  name: string;
  content: ArrayBuffer;
}

export interface Reading {
  /** Headers by key. An empty one leaves its key unread. */
  columns: Record<string, string>;
  sheet?: string;
  decimal?: string;
  currency?: string;
}

export async function readFile(file: File): Promise<Chosen> {
  const refuse = (cause: string): never => {
    throw new Refusal(422, "invalid", `${file.name} ${cause}`);
  };
  if (file.size > mostMebibytes * 2 ** 20) {
    refuse(`is larger than ${mostMebibytes} MiB. Remove the columns that are not needed, or use "agora-server import catalog".`);
  }
  if (!file.size) refuse("is empty.");
  return { name: file.name, content: await file.arrayBuffer().catch(() => refuse("cannot be read. Choose it again.")) };
}

type Upload = {
  params: { path: { agora: string; agent: string }; query: Omit<Reading, "columns"> & { column: string[] } };
  body: string;
  bodySerializer: () => ArrayBuffer;
  headers: Record<string, string>;
};

function requestFor(agora: string, agent: string, { content }: Chosen, { columns, ...rest }: Reading): Upload {
  const column = Object.entries(columns).map(([key, header]) => `${key}=${header}`);
  return {
    params: { path: { agora, agent }, query: { ...rest, column } },
    // The generated types take a binary body for a string.
    body: "bytes",
    bodySerializer: () => content,
    headers: { "Content-Type": "application/octet-stream" },
  };
}

export function preview(
  agora: string,
  seller: string,
  file: Chosen,
  how: Reading,
  signal: AbortSignal,
): Promise<PriceListPreview> {
  return bodyOf(
    api.POST("/v1/agoras/{agora}/agents/{agent}/catalog/preview", { ...requestFor(agora, seller, file, how), signal }),
  );
}

export function save(agora: string, seller: string, file: Chosen, how: Reading): Promise<Agent> {
  return bodyOf(api.PUT("/v1/agoras/{agora}/agents/{agent}/catalog", requestFor(agora, seller, file, how)));
}
