import type { VNode } from "preact";
import type { Order } from "../api/types";
import { Badge, type Tone } from "../ui/basics";

export const statuses: Record<Order["status"], { label: string; tone: Tone }> = {
  paid: { label: "Paid", tone: "info" },
  delivered: { label: "Delivered", tone: "info" },
  disputed: { label: "Disputed", tone: "warn" },
  completed: { label: "Completed", tone: "good" },
  cancelled: { label: "Cancelled", tone: "plain" },
  refunded: { label: "Refunded", tone: "bad" },
};

export function StatusBadge({ status }: { status: Order["status"] }): VNode {
  return <Badge tone={statuses[status].tone}>{statuses[status].label}</Badge>;
}
