import type { VNode } from "preact";
import { api, bodyOf } from "../api/client";
import type { AgoraEvent } from "../api/types";
import { useResource } from "../state/resource";

const mostCounted = 99;

function beginsOrEndsDispute({ order }: AgoraEvent): boolean {
  return order?.timeline.slice(-2).some(({ status }) => status === "disputed") ?? false;
}

/** How many disputes are open, as text such as "2" or "99+". It is empty if there is none. */
export function useDisputeCount(agora: string): string {
  const params = { path: { agora }, query: { status: "disputed", limit: mostCounted } } as const;
  const { value } = useResource((signal) => bodyOf(api.GET("/v1/agoras/{agora}/orders", { params, signal })), [agora], {
    refreshOn: beginsOrEndsDispute,
  });
  return value?.items.length ? `${value.items.length}${value.next ? "+" : ""}` : "";
}

/** For the navigation of those who can settle them. */
export function DisputeCount({ agora }: { agora: string }): VNode | null {
  const disputes = useDisputeCount(agora);
  return disputes ? (
    <span class="count" title="Disputes to settle">
      {disputes}
    </span>
  ) : null;
}
