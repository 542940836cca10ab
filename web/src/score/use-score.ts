import { computed } from "@preact/signals";
import { api, bodyOf } from "../api/client";
import type { Goal, Score } from "../api/types";
import { type Resource, useResource } from "../state/resource";
import { session } from "../state/session";
import type { Snapshot } from "../state/snapshot";

/** A score has every buyer's values and every seller's costs, so an owner may not read it. */
export const mayInspect = computed(() => session.value?.role !== "owner");

function hasValue({ value, anyOf = [], allOf = [] }: Goal): boolean {
  return value !== undefined || anyOf.some(hasValue) || allOf.some(hasValue);
}

/** Without values, a score is only what was spent. */
export function offersScore(view?: Snapshot): boolean {
  return mayInspect.value && [...(view?.agents.values() ?? [])].some(({ goals }) => goals?.some(hasValue));
}

/** List prices are no yardstick for a market that finds its own. */
export function hasShare({ share, findsOwnPrices }: Score): boolean {
  return share !== null && !findsOwnPrices;
}

export function useScore(agora: string): Resource<Score> {
  return useResource((signal) => bodyOf(api.GET("/v1/agoras/{agora}/score", { params: { path: { agora } }, signal })), [agora], {
    refreshOn: ({ type }) => ["conversation", "receipt", "order", "period", "cleared", "agent"].includes(type),
  });
}
