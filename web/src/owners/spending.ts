import { useEffect } from "preact/hooks";
import type { Agora } from "../api/types";
import { type Resource, useResource } from "../state/resource";
import { session } from "../state/session";
import type { Snapshot } from "../state/snapshot";

const movesMoney = new Set(["receipt", "approval", "order", "auction", "conversation", "clock", "agent"]);
/** Neither a period that ends in real time nor a reloaded limit has an event. */
const staleMillis = 30_000;

/** Reads how limits stand, and keeps that current. */
export function useSpending<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Resource<T> {
  const resource = useResource(load, inputs, { refreshOn: ({ type }) => movesMoney.has(type) });
  useEffect(() => {
    const timer = setInterval(() => document.hidden || resource.refresh(), staleMillis);
    return () => clearInterval(timer);
  }, [resource.refresh]);
  return resource;
}

/** A buyer can name an owner whom agora.JSON does not list. */
export function usesOwners(agora?: Agora, view?: Snapshot): boolean {
  return Boolean(session.value?.owner || agora?.hasOwners || [...(view?.agents.values() ?? [])].some(({ owner }) => owner));
}

/** The present period of a limit, such as "this week". */
export function periodOf(per?: string): string {
  return per === "day" ? "today" : per ? `this ${per}` : "in all";
}
