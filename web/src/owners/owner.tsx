import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import { api, bodyOf } from "../api/client";
import type { Spending } from "../api/types";
import { ApprovalHistory } from "../approvals/history";
import { PendingApprovals } from "../approvals/pending";
import { Buyers, buyersOf } from "../market/buyers";
import { link } from "../state/route";
import { session } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { Avatar, Pending, Stat } from "../ui/basics";
import { count, duration, useFormats } from "../ui/format";
import { useMarketTime, useTitle } from "../ui/hooks";
import { pageOf } from "../ui/paging";
import { BudgetBar } from "../ui/progress";
import { Export } from "./export";
import { ownedBy, periodOf, useSpending } from "./spending";

/** One person's limit, buyers and approvals. */
export function Owner({ view, name }: { view: Snapshot; name: string }): VNode {
  const agora = view.agora.id;
  const path = { agora, owner: name };
  const { value: spending, fault } = useSpending(
    (signal) => bodyOf(api.GET("/v1/agoras/{agora}/owners/{owner}", { params: { path }, signal })),
    [agora, name],
  );
  useTitle(spending?.owner ?? name, view.agora.title);
  if (!spending) return <Pending fault={fault} />;
  const { owner } = spending;
  const isOwn = ownedBy(owner);
  const waiting = [...view.approvals.values()].filter(isOwn);
  const { shown, pager } = pageOf(waiting, 3, "waiting");
  const itself = session.value?.role === "owner";
  return (
    <div class="page">
      <header class="page-head">
        <div>
          {!itself && (
            <a class="crumb" href={link("agoras", agora, "owners")}>
              Owners
            </a>
          )}
          <div class="title">
            <Avatar name={owner} />
            <h1>{owner}</h1>
            <span class="muted">{view.agora.title}</span>
          </div>
        </div>
        <div class="tools">
          {!itself && view.agora.hasOrders && (
            <a class="button" href={`${link("agoras", agora, "orders")}?${new URLSearchParams({ owner })}`}>
              See the orders
            </a>
          )}
          {itself && (
            <a class="button" href={link("agoras", agora, "new-buyer")}>
              <Plus /> New buyer
            </a>
          )}
        </div>
      </header>
      <Figures view={view} spending={spending} waiting={waiting.length} />
      <PendingApprovals view={view} approvals={shown} />
      {pager}
      <div class="columns">
        <div>
          <Buyers agora={agora} buyers={buyersOf(view).filter(({ agent }) => isOwn(agent))} />
          <ApprovalHistory agora={agora} owner={owner} />
        </div>
        <div>
          <Export view={view} owner={owner} />
        </div>
      </div>
    </div>
  );
}

function Figures({ view, spending, waiting }: { view: Snapshot; spending: Spending; waiting: number }): VNode {
  const [formats, now] = [useFormats(), useMarketTime(view)];
  const { limit, per, spent, held, left, periodEnd } = spending;
  const renewal = limit && periodEnd;
  const heldNote = waiting ? `${count(waiting, "purchase")} to approve` : Number(held) ? "For bids" : "Nothing to approve";
  return (
    <dl class="card stats">
      <Stat
        label={`Spent ${periodOf(per)}`}
        note={limit ? <BudgetBar budget={limit} spent={spent} held={held} /> : "Less refunds"}
      >
        {formats.money(spent)} {limit && <small>of {formats.money(limit)}</small>}
      </Stat>
      <Stat label="Held" note={heldNote}>
        {formats.money(held)}
      </Stat>
      <Stat label="Left" note={left && (Number(left) ? "For all buyers together" : "The limit is used up")}>
        {left ? formats.money(left) : "No limit"}
      </Stat>
      <Stat label="Renews" note={renewal && `In ${duration(Math.max(0, Date.parse(renewal) - now))}, and every ${per}`}>
        {renewal ? formats.date(renewal) : limit ? "Never" : "–"}
      </Stat>
    </dl>
  );
}
