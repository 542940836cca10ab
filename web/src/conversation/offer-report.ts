import { createContext } from "preact";
import { useEffect } from "preact/hooks";
import { buyers, type OfferReport, type ReportedOffer } from "../api/buyers";
import type { Summary } from "../api/types";
import { type Resource, useResource } from "../state/resource";
import { keyOf, type Snapshot } from "../state/snapshot";

const marginMillis = 200;
const longestTimer = 2 ** 31 - 1;

/** A mission's offers by their ids, for the lines of its timeline. */
export const OffersContext = createContext(new Map<string | undefined, ReportedOffer>());

export type Offered = Resource<OfferReport | undefined>;

/** Keeps the server's report of a mission's offers current. */
export function useOfferReport({ agora: { id, clock }, skew }: Snapshot, summary: Summary | undefined): Offered {
  const offered = useResource(async (signal) => summary && buyers.offers(id, summary.agent, signal), [id, summary?.mission], {
    refreshOn: ({ agent = "" }) => keyOf(agent) === keyOf(summary?.agent ?? ""),
  });

  // No event tells of an expiry, so the server is asked again when one is due.
  const unexpired = offered.value?.offers.filter(({ status }) => status === "open" || status === "unused") ?? [];
  const expiry = Math.min(...unexpired.map(({ expires = "" }) => Date.parse(expires) || Infinity));
  const simulatedNow = clock?.simulated ? Date.parse(clock.now) : undefined;
  useEffect(() => {
    const left = expiry - (simulatedNow ?? Date.now() + skew);
    if (simulatedNow === undefined ? left >= longestTimer - marginMillis : left >= 0) return undefined;
    const timer = setTimeout(offered.refresh, Math.max(left, 0) + marginMillis);
    return () => clearTimeout(timer);
  }, [offered.value, simulatedNow, skew]);
  return offered;
}
