import type { VNode } from "preact";
import { api, bodyOf } from "../api/client";
import type { Approval } from "../api/types";
import { useResource } from "../state/resource";
import { link } from "../state/route";
import { Badge, Card, Pending } from "../ui/basics";
import { cursorPaging } from "../ui/cursor-paging";
import { itemsText, useFormats } from "../ui/format";
import { endingOf, statuses } from "./wording";

const pageSize = 10;

/** The approvals that have ended, of one owner or of all. It takes no room until there is one. */
export function ApprovalHistory({ agora, owner }: { agora: string; owner?: string }): VNode | null {
  const paging = cursorPaging("history", pageSize);
  const query = { ...paging.query, owner, status: "closed", sort: "newest" } as const;
  const { value, fault } = useResource(
    (signal) => bodyOf(api.GET("/v1/agoras/{agora}/approvals", { params: { path: { agora }, query }, signal })),
    [agora, owner, query.cursor],
    { refreshOn: ({ approval }) => approval !== undefined && approval.status !== "pending", keepPrevious: true },
  );
  if (!fault && !value?.items.length && !query.cursor) return null;
  return (
    <Card title="Past approvals" note="newest first">
      {!value && <Pending fault={fault} />}
      <ol class="records">
        {value?.items.map((approval) => (
          <Row key={approval.id} agora={agora} approval={approval} />
        ))}
      </ol>
      {paging.pager(value?.next ?? null)}
    </Card>
  );
}

function Row({ agora, approval }: { agora: string; approval: Approval }): VNode {
  const formats = useFormats();
  const { id, buyer, seller, items, total, comment } = approval;
  const { label, tone } = statuses[approval.status];
  return (
    <li>
      <div>
        <a class="clamp" href={link("agoras", agora, "approvals", id)}>
          {itemsText(items)}
        </a>
        <small>
          {buyer} asked to pay {seller} · {endingOf(approval, formats)}
        </small>
        {comment && <blockquote class="clamp">{comment}</blockquote>}
      </div>
      <strong class="amount">{formats.money(total)}</strong>
      <Badge tone={tone}>{label}</Badge>
    </li>
  );
}
