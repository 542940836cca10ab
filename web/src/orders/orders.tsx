import { Package, X } from "lucide-preact";
import type { VNode } from "preact";
import { api, bodyOf } from "../api/client";
import type { Order } from "../api/types";
import { useResource } from "../state/resource";
import { link, param, setParams } from "../state/route";
import { mayAdminister } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { Card, Empty, Pending } from "../ui/basics";
import { cursorPaging } from "../ui/cursor-paging";
import { count, type Formats, itemsText, useFormats } from "../ui/format";
import { useTitle } from "../ui/hooks";
import { useDisputeCount } from "./disputes";
import { StatusBadge, statuses } from "./status";

const pageSize = 20;
const parties = ["buyer", "seller", "owner"] as const;

export function Orders({ view }: { view: Snapshot }): VNode {
  const agora = view.agora.id;
  useTitle("Orders", view.agora.title);
  const paging = cursorPaging("page", pageSize);
  const status = (Object.keys(statuses) as Order["status"][]).find((known) => known === param("status"));
  const [buyer, seller, owner] = parties.map((party) => param(party) || undefined);
  const query = { ...paging.query, status, buyer, seller, owner, sort: "newest" } as const;
  const { value, fault } = useResource(
    (signal) => bodyOf(api.GET("/v1/agoras/{agora}/orders", { params: { path: { agora }, query }, signal })),
    [agora, JSON.stringify(query)],
    { refreshOn: ({ type }) => type === "order", keepPrevious: true },
  );
  const filtered = Boolean(status ?? buyer ?? seller ?? owner ?? query.cursor);
  return (
    <div class="page narrow">
      <header class="page-head">
        <div>
          <h1>Orders</h1>
          <p class="muted">The market keeps a buyer's money until the goods are delivered and accepted.</p>
        </div>
      </header>
      {mayAdminister.value && status !== "disputed" && <DisputeNotice agora={agora} />}
      <Card title={status ? `${statuses[status].label} orders` : "All orders"} note="newest first" tools={<Filters />}>
        {!value && <Pending fault={fault} />}
        {value?.items.length === 0 && (
          <Empty icon={Package} title={filtered ? "No order matches" : "No orders yet"}>
            {!filtered && "Under escrow, each purchase opens one."}
          </Empty>
        )}
        <ol class="records">
          {value?.items.map((order) => (
            <Row key={order.id} agora={agora} order={order} />
          ))}
        </ol>
        {paging.pager(value?.next ?? null)}
      </Card>
    </div>
  );
}

function DisputeNotice({ agora }: { agora: string }): VNode | null {
  const disputes = useDisputeCount(agora);
  if (!disputes) return null;
  return (
    <p class="notice warn">
      <a href={`${link("agoras", agora, "orders")}?status=disputed`}>{disputes === "1" ? "1 dispute" : `${disputes} disputes`}</a>{" "}
      to settle. One that nobody settles in time is refunded in full.
    </p>
  );
}

function Filters(): VNode {
  return (
    <>
      {parties.map(
        (party) =>
          param(party) && (
            <button
              key={party}
              type="button"
              class="button party-filter"
              title="Remove this filter"
              onClick={() => setParams({ [party]: "", page: "" })}
            >
              <span class="cause">
                {party}: {param(party)}
              </span>
              <X aria-label="Remove this filter" />
            </button>
          ),
      )}
      <select
        aria-label="Status"
        value={param("status")}
        onChange={(event) => setParams({ status: event.currentTarget.value, page: "" })}
      >
        <option value="">Any status</option>
        {Object.entries(statuses).map(([status, { label }]) => (
          <option key={status} value={status}>
            {label}
          </option>
        ))}
      </select>
    </>
  );
}

function Row({ agora, order }: { agora: string; order: Order }): VNode {
  const formats = useFormats();
  const { id, buyer, seller, items, total, status } = order;
  return (
    <li>
      <div>
        <a class="clamp" href={link("agoras", agora, "orders", id)}>
          {itemsText(items)}
        </a>
        <small>{[id, `${buyer} bought from ${seller}`, ...notesOn(order, formats)].join(" · ")}</small>
      </div>
      <strong class="amount">{formats.money(total)}</strong>
      <StatusBadge status={status} />
    </li>
  );
}

/** What an open order waits for, or what a closed one's status leaves unsaid. */
function notesOn({ status, deliveryAt, nextStepAt, refunded, stars, timeline }: Order, formats: Formats): string[] {
  const deadline = nextStepAt && formats.moment(nextStepAt);
  const waits: Partial<Record<Order["status"], string>> = {
    paid: `due ${formats.moment(deliveryAt)}`,
    delivered: `to be inspected by ${deadline}`,
    disputed: `to be settled by ${deadline}`,
  };
  const inPart = Number(refunded) > 0 && status !== "refunded" && status !== "cancelled";
  return [
    waits[status] ?? `ordered ${formats.moment(timeline[0]?.at ?? deliveryAt)}`,
    ...(inPart ? [`${formats.money(refunded)} refunded`] : []),
    ...(stars ? [count(stars, "star")] : []),
  ];
}
