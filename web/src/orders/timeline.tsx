import type { VNode } from "preact";
import type { OrderDetails, OrderStep } from "../api/types";
import { link } from "../state/route";
import { Card, tabIndexOf } from "../ui/basics";
import { count, type Formats, useFormats } from "../ui/format";
import { statuses } from "./status";

export function OrderTimeline({ agora, order }: { agora: string; order: OrderDetails }): VNode {
  const formats = useFormats();
  const { approvalId, approvedBy } = order.receipt ?? {};
  return (
    <Card title="Timeline">
      <ol class="order-steps">
        {order.timeline.map((step, i) => (
          <li key={i}>
            <span class={`dot ${statuses[step.status].tone}`} />
            <p>
              {describe(order, step, order.timeline[i - 1], formats)}
              {step.refund && ` ${formats.money(step.refund)} went back to ${order.buyer}.`}
              {i === 0 && approvalId && (
                <>
                  {" "}
                  It was <a href={link("agoras", agora, "approvals", approvalId)}>approved{approvedBy && ` by ${approvedBy}`}</a>.
                </>
              )}
            </p>
            <small class="amount">{formats.moment(step.at)}</small>
            {step.text && <blockquote tabIndex={tabIndexOf(step.text)}>{step.text}</blockquote>}
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** The market acts when a time runs out, so the status before says which time that was. */
const timeouts: Partial<Record<OrderStep["status"], string>> = {
  paid: "The goods did not come in time.",
  delivered: "The time for inspection ran out, so the goods count as accepted.",
  disputed: "Nobody settled the dispute in time.",
};

function describe(order: OrderDetails, step: OrderStep, before: OrderStep | undefined, formats: Formats): string {
  if (!before) return `${order.buyer} paid ${formats.money(order.total)} into escrow.`;
  if (step.by === "market") return timeouts[before.status] ?? `The order is ${step.status}.`;
  if (step.by === "operator") return `The operator settled the dispute${step.refund ? "" : ", with no refund"}.`;
  const deeds: Record<string, string> = {
    DELIVER: "delivered the goods",
    ACCEPT: "accepted the goods",
    REJECT: step.status === "disputed" ? "rejected the goods, which opened a dispute" : "rejected the goods",
    CANCEL: "cancelled the order",
    REFUND: "gave a refund",
    RATE: `gave ${count(order.stars ?? 0, "star")}`,
  };
  return `${step.by === "buyer" ? order.buyer : order.seller} ${deeds[step.action ?? ""] ?? "changed the order"}.`;
}
