import { Users } from "lucide-preact";
import type { VNode } from "preact";
import { allOf, api } from "../api/client";
import type { Spending } from "../api/types";
import { link, param } from "../state/route";
import { session } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { Avatar, Badge, Card, Empty, Pending } from "../ui/basics";
import { count, useFormats } from "../ui/format";
import { useTitle } from "../ui/hooks";
import { matches, pageOf, Search } from "../ui/paging";
import { BudgetBar } from "../ui/progress";
import { Export } from "./export";
import { Owner } from "./owner";
import { ownedBy, periodOf, useSpending } from "./spending";

const pageSize = 12;

/** An owner's token has only its own page. */
export function OwnerPages({ view, name = session.value?.owner }: { view: Snapshot; name?: string }): VNode {
  return name ? <Owner key={name} view={view} name={name} /> : <Owners view={view} />;
}

/** Every owner, for an admin or a viewer. */
function Owners({ view }: { view: Snapshot }): VNode {
  const agora = view.agora.id;
  useTitle("Owners", view.agora.title);
  const { value: owners, fault } = useSpending(
    (signal) => allOf((query) => api.GET("/v1/agoras/{agora}/owners", { params: { path: { agora }, query }, signal })),
    [agora],
  );
  if (!owners) return <Pending fault={fault} />;
  const sought = param("owner");
  const { shown, pager } = pageOf(
    owners.filter(({ owner }) => matches(owner, sought)),
    pageSize,
    "page",
  );
  const search = <Search label="Find an owner" name="owner" pageName="page" />;
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>Owners</h1>
          <p class="muted">The people for whom buyers act. A limit holds for all of a person's buyers together.</p>
        </div>
      </header>
      <div class="columns">
        <div>
          <Card title="Spending" tools={(owners.length > pageSize || sought) && search}>
            {shown.length ? (
              <ul class="stalls owners">
                {shown.map((spending) => (
                  <OwnerCard key={spending.owner} view={view} spending={spending} />
                ))}
              </ul>
            ) : (
              <Empty icon={Users} title={owners.length ? "No owner matches" : "No owners yet"} />
            )}
            {pager}
          </Card>
        </div>
        <div>
          <Export view={view} />
        </div>
      </div>
    </div>
  );
}

function OwnerCard({ view, spending }: { view: Snapshot; spending: Spending }): VNode {
  const formats = useFormats();
  const { owner, limit, per, spent, held, left, periodEnd } = spending;
  const isOwn = ownedBy(owner);
  const waiting = [...view.approvals.values()].filter(isOwn).length;
  const notes = [
    left ? `${formats.money(left)} left` : "No limit",
    Number(held) > 0 && `${formats.money(held)} held`,
    limit && periodEnd && `renews on ${formats.date(periodEnd)}`,
  ];
  return (
    <li>
      <header>
        <a class="who" href={link("agoras", view.agora.id, "owners", owner)}>
          <Avatar name={owner} />
          <span>
            <strong>{owner}</strong>
            <small>{count([...view.agents.values()].filter(isOwn).length, "buyer")}</small>
          </span>
        </a>
        {waiting > 0 && <Badge tone="warn">{waiting.toLocaleString()} to approve</Badge>}
      </header>
      <p>
        <strong>{formats.money(spent)}</strong>{" "}
        <span class="muted">
          {limit && `of ${formats.money(limit)}`} {periodOf(per)}
        </span>
        {limit && <BudgetBar budget={limit} spent={spent} held={held} />}
      </p>
      <small>{notes.filter(Boolean).join(" · ")}</small>
    </li>
  );
}
