import type { Agora } from "../api/types";
import { type Resource, useResource } from "../state/resource";
import { session } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";

const movesMoney = new Set(["receipt", "approval", "order", "auction", "conversation", "clock", "agent"]);
/** Neither a period that ends in real time nor a reloaded limit has an event. */
const staleMillis = 30_000;

/** Reads how limits stand, and keeps that current. */
export function useSpending<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Resource<T> {
  return useResource(load, inputs, { refreshOn: ({ type }) => movesMoney.has(type), everyMillis: staleMillis });
}

/** A buyer can name an owner whom agora.JSON does not list. */
export function usesOwners(agora?: Agora, view?: Snapshot): boolean {
  return Boolean(session.value?.owner || agora?.hasOwners || [...(view?.agents.values() ?? [])].some(({ owner }) => owner));
}

/** The present period of a limit, such as "this week". */
export function periodOf(per?: string): string {
  return per === "day" ? "today" : per ? `this ${per}` : "in all";
}

/** Selects the buyers or approvals of one owner. */
export function ownedBy(owner: string): (thing?: { owner?: string }) => boolean {
  const key = keyOf(owner);
  return (thing) => thing?.owner !== undefined && keyOf(thing.owner) === key;
}
