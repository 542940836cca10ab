import { allOf, api, bodyOf } from "../api/client";
import type { Activity, Agent, Agora, AgoraEvent, Approval, Summary } from "../api/types";

const keptPrices = 2000;
/** As many as a stall shows. The rest of a catalog is read where it is needed. */
const keptWares = 5;

/** An agora as of one event. The maps are keyed by keyOf, and approvals by their id. */
export interface Snapshot extends Omit<Activity, "damaged"> {
  agora: Agora;
  /** The event up to which the totals, receipts and prices go. They are the server's, and read again after a trade. */
  tradedUpTo: number;
  /** How far a real-time market's clock is ahead of this browser's. */
  skew: number;
  /** A catalog here has only its first lines. */
  agents: Map<string, Agent>;
  summaries: Map<string, Summary>;
  approvals: Map<string, Approval>;
  /** The agents whose conversations are set aside. They have no summary. */
  damaged: Set<string>;
}

/** The same for an agent's name and its id. */
export function keyOf(name: string): string {
  return name.normalize("NFC").toLowerCase().replaceAll(" ", "-");
}

/** Counts the lines of a seller's catalog, or those of them that a search has found. */
export function linesOf({ catalog = [], moreWares = 0 }: Agent): number {
  return catalog.length + moreWares;
}

export async function loadAgents(agora: string, signal: AbortSignal, search?: string): Promise<Map<string, Agent>> {
  const agents = await allOf((page) => {
    const params = { path: { agora }, query: { ...page, search, wares: keptWares } };
    return api.GET("/v1/agoras/{agora}/agents", { params, signal });
  });
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return new Map(agents.sort((a, b) => compare(a.name, b.name)).map((agent) => [keyOf(agent.name), agent]));
}

/** The lists are read after lastEvent, so the events that follow it can only repeat what they hold. */
export async function loadSnapshot(name: string, signal: AbortSignal): Promise<Snapshot> {
  const path = { agora: name };
  const activity = await bodyOf(api.GET("/v1/agoras/{agora}/activity", { params: { path }, signal }));
  const [agora, agents, summaries, approvals] = await Promise.all([
    bodyOf(api.GET("/v1/agoras/{agora}", { params: { path }, signal })),
    loadAgents(name, signal),
    allOf((query) => api.GET("/v1/agoras/{agora}/conversations", { params: { path, query }, signal })),
    allOf((query) => api.GET("/v1/agoras/{agora}/approvals", { params: { path, query }, signal })),
  ]);
  return {
    ...activity,
    tradedUpTo: activity.lastEvent,
    agora,
    agents,
    skew: Date.parse(agora.clock?.now ?? "") - Date.now(),
    summaries: new Map(summaries.map((summary) => [keyOf(summary.agent), summary])),
    approvals: new Map(approvals.map((approval) => [approval.id, approval])),
    damaged: new Set(activity.damaged?.map(keyOf)),
  };
}

/** Moves a snapshot on by the event that follows it. */
export function apply(snapshot: Snapshot, event: AgoraEvent): void {
  const { summary, approval } = event;
  snapshot.lastEvent = event.id;
  if (snapshot.agora.clock) snapshot.agora.clock.now = event.now;
  if (event.auction) snapshot.agora.hasAuctions = true;
  if (event.period) snapshot.agora.period = event.period;
  const key = keyOf(summary?.agent ?? event.agent ?? "");
  if (summary) snapshot.summaries.set(key, summary);
  if (event.type === "cleared" || event.type === "damaged") snapshot.summaries.delete(key);
  if (event.type === "damaged") snapshot.damaged.add(key);
  else if (summary || event.type === "cleared") snapshot.damaged.delete(key);
  if (approval?.status === "pending") snapshot.approvals.set(approval.id, approval);
  else if (approval) snapshot.approvals.delete(approval.id);
}

/** Brings a snapshot's totals, receipts and prices up to date. */
export async function catchUpOnTrade(snapshot: Snapshot, signal: AbortSignal): Promise<void> {
  const params = { path: { agora: snapshot.agora.id }, query: { after: snapshot.tradedUpTo } };
  const { lastEvent, sales, turnover, refunded, receipts, prices } = await bodyOf(
    api.GET("/v1/agoras/{agora}/activity", { params, signal }),
  );
  Object.assign(snapshot, { sales, turnover, refunded, receipts, tradedUpTo: lastEvent });
  if (prices.length) snapshot.prices = snapshot.prices.slice(-keptPrices).concat(prices);
}
