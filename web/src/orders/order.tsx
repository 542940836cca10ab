import type { VNode } from "preact";
import { api, bodyOf } from "../api/client";
import type { OrderDetails } from "../api/types";
import { NotYours, nullIfUnknown } from "../owners/not-yours";
import { useResource } from "../state/resource";
import { agentLink, link } from "../state/route";
import type { Snapshot } from "../state/snapshot";
import { Badge, Card, Pending, Stat } from "../ui/basics";
import { itemsText, useFormats } from "../ui/format";
import { useMarketTime, useTitle } from "../ui/hooks";
import { Costs } from "./costs";
import { Dispute } from "./dispute";
import { StatusBadge } from "./status";
import { OrderTimeline } from "./timeline";

export function OrderPage({ view, id }: { view: Snapshot; id: string }): VNode {
  const agora = view.agora.id;
  useTitle(`Order ${id}`, view.agora.title);
  const load = (signal: AbortSignal): Promise<OrderDetails | null> =>
    bodyOf(api.GET("/v1/agoras/{agora}/orders/{id}", { params: { path: { agora, id } }, signal })).catch(nullIfUnknown);
  const resource = useResource(load, [agora, id], {
    refreshOn: ({ order }) => order?.id === id.toLowerCase(),
  });
  const order = resource.value;
  if (order === undefined) return <Pending fault={resource.fault} />;
  if (order === null) return <NotYours kind="order" id={id} back={link("agoras", agora, "orders")} />;
  const { buyer, seller, receipt } = order;
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <a class="crumb" href={link("agoras", agora, "orders")}>
            Orders
          </a>
          <div class="title">
            <h1>Order {order.id}</h1>
            <StatusBadge status={order.status} />
            <p class="muted">
              <a href={agentLink(agora, buyer)}>{buyer}</a>
              {receipt?.owner && ` (for ${receipt.owner})`} bought from <a href={agentLink(agora, seller)}>{seller}</a>
            </p>
          </div>
        </div>
      </header>
      <Figures view={view} order={order} />
      <div class="columns">
        <div>
          <Dispute view={view} order={order} refresh={resource.refresh} />
          <OrderTimeline agora={agora} order={order} />
        </div>
        <div>
          <Goods view={view} order={order} />
        </div>
      </div>
    </div>
  );
}

const ifNobodyActs: Partial<Record<OrderDetails["status"], string>> = {
  paid: "Refunded then, unless delivered",
  delivered: "Accepted then, unless rejected",
  disputed: "Refunded then, unless settled",
};

function Figures({ view, order }: { view: Snapshot; order: OrderDetails }): VNode {
  const [formats, now] = [useFormats(), useMarketTime(view)];
  const { status, total, refunded, refundable, deliveryAt, deliveredAt, nextStepAt, stars } = order;
  const whereabouts = [
    Number(refundable) > 0 && `${formats.money(refundable)} ${nextStepAt ? "in escrow" : `paid to ${order.seller}`}`,
    Number(refunded) > 0 && `${formats.money(refunded)} refunded`,
  ];
  const awaited = now > Date.parse(deliveryAt) ? "Overdue" : "Not yet delivered";
  return (
    <dl class="card stats">
      <Stat label="Total" note={whereabouts.filter(Boolean).join(", ")}>
        {formats.money(total)}
      </Stat>
      <Stat
        label={deliveredAt ? "Delivered" : "Delivery due"}
        note={deliveredAt ? `It was due ${formats.moment(deliveryAt)}` : status === "paid" ? awaited : "Never delivered"}
      >
        {formats.moment(deliveredAt ?? deliveryAt)}
      </Stat>
      <Stat label="Next deadline" note={ifNobodyActs[status] ?? "The order has closed"}>
        {nextStepAt ? formats.moment(nextStepAt) : "None"}
      </Stat>
      <Stat label="Rating" note={stars ? `By ${order.buyer}` : "Not rated"}>
        {stars || "–"} {stars ? <small>of 5 stars</small> : null}
      </Stat>
    </dl>
  );
}

function Goods({ view, order }: { view: Snapshot; order: OrderDetails }): VNode {
  const { items, total, receipt, delivered, wrongGoods } = order;
  const cost = { items, total, shipping: receipt?.shipping, offerId: receipt?.offerId };
  const verdict = wrongGoods ? <Badge tone="bad">Not as ordered</Badge> : <Badge tone="good">As ordered</Badge>;
  return (
    <>
      <Card title="Ordered">
        <Costs view={view} buyer={order.buyer} offers={[cost]} />
      </Card>
      {delivered && (
        <Card title="Delivered" note="as the seller states" tools={verdict}>
          <ul class="card-body">
            {delivered.map((item, i) => (
              <li key={i}>
                <bdi>{itemsText([item])}</bdi> {item.sku && <code>{item.sku}</code>}
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
