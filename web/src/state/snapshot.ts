import { allOf, api, bodyOf } from "../api/client";
import type { Activity, Agent, Agora, AgoraEvent, Approval, Price, Summary } from "../api/types";

const keptReceipts = 100;
const keptPrices = 2000;

/** An agora as of one event. The maps are keyed by keyOf, and approvals by their id. */
export interface Snapshot extends Omit<Activity, "damaged"> {
  agora: Agora;
  /** How far a real-time market's clock is ahead of this browser's. */
  skew: number;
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

export async function loadAgents(agora: string, signal: AbortSignal): Promise<Map<string, Agent>> {
  const agents = await allOf((query) => api.GET("/v1/agoras/{agora}/agents", { params: { path: { agora }, query }, signal }));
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
  const key = keyOf(summary?.agent ?? event.agent ?? "");
  if (summary) snapshot.summaries.set(key, summary);
  if (event.type === "cleared" || event.type === "damaged") snapshot.summaries.delete(key);
  if (event.type === "damaged") snapshot.damaged.add(key);
  else if (summary || event.type === "cleared") snapshot.damaged.delete(key);
  if (approval?.status === "pending") snapshot.approvals.set(approval.id, approval);
  else if (approval) snapshot.approvals.delete(approval.id);

  const receipt = event.type === "receipt" ? event.message?.receipt : undefined;
  if (receipt) {
    snapshot.receipts = [receipt, ...snapshot.receipts.slice(0, keptReceipts - 1)];
    snapshot.sales++;
    snapshot.turnover = add(snapshot.turnover, receipt.total);
  }
  const refund = event.type === "order" ? event.order?.timeline.at(-1)?.refund : undefined;
  if (refund) snapshot.turnover = add(snapshot.turnover, `-${refund}`);
  const prices = receipt ? [{ ...receipt, at: event.now, paid: true }] : offered(event);
  if (prices.length) snapshot.prices = snapshot.prices.slice(-keptPrices).concat(prices);
}

function offered({ message, agent = "", now }: AgoraEvent): Price[] {
  return (message?.offers ?? []).flatMap(({ offerId, seller, items, total }) =>
    offerId && seller && seller === message?.from && seller !== agent
      ? [{ at: now, paid: false, buyer: agent, seller, offerId, items, total }]
      : [],
  );
}

/** Adds two amounts of one currency without rounding. The sum must not be negative. */
function add(a: string, b: string): string {
  const decimals = b.split(".")[1]?.length ?? 0;
  const digits = String(BigInt(a.replace(".", "")) + BigInt(b.replace(".", ""))).padStart(decimals + 1, "0");
  return decimals ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}
