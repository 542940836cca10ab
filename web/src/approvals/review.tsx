import { Check, X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, bodyOf } from "../api/client";
import { commands } from "../api/commands";
import type { ApprovalDetails, Offer } from "../api/types";
import { Costs } from "../orders/costs";
import { OrderLink } from "../orders/link";
import { NotYours, nullIfUnknown } from "../owners/not-yours";
import { useResource } from "../state/resource";
import { agentLink, link } from "../state/route";
import { mayControl } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { type Action, useAction } from "../ui/action";
import { Pending } from "../ui/basics";
import { useFormats } from "../ui/format";
import { useMarketTime, useTitle } from "../ui/hooks";
import { Outcome } from "../ui/outcome";
import { endingOf, Rule, SellerLinks, statuses, TimeLeft } from "./wording";

/** Beside its own end, these change what a purchase leaves or whether it can still be made. */
const bearsOnApproval = new Set(["approval", "receipt", "order", "clock"]);

/** One held purchase, as a webhook's link opens it. It is laid out for a phone. */
export function ApprovalReview({ view, id }: { view: Snapshot; id: string }): VNode {
  const agora = view.agora.id;
  useTitle(`Approval ${id}`, view.agora.title);
  const load = (signal: AbortSignal): Promise<ApprovalDetails | null> =>
    bodyOf(api.GET("/v1/agoras/{agora}/approvals/{id}", { params: { path: { agora, id } }, signal })).catch(nullIfUnknown);
  const { value, fault, refresh } = useResource(load, [agora, id], {
    refreshOn: ({ type }) => bearsOnApproval.has(type),
  });
  const action = useAction();
  const [pressed, setPressed] = useState<ApprovalDetails["status"]>();
  if (value === undefined) return <Pending fault={fault} />;
  if (value === null) return <NotYours kind="approval" id={id} back={link("agoras", agora, "approvals")} />;

  const decide = async (approve: boolean, comment: string): Promise<void> => {
    await action.perform(() => {
      setPressed(approve ? "approved" : "refused");
      return commands.decide(agora, id, approve, comment.trim());
    });
    refresh();
  };
  const pending = value.status === "pending";
  const others = view.approvals.size - Number(view.approvals.has(id));
  return (
    <div class="page review">
      <header class="page-head">
        <div>
          <a class="crumb" href={link("agoras", agora, "approvals")}>
            Approvals
          </a>
          <h1>{headingOf(value, pressed === value.status && !action.fault)}</h1>
        </div>
      </header>
      {!pending && <Ending approval={value} focused={pressed !== undefined} />}
      {pending && value.obstacle && <p class="notice warn">This purchase can only be refused, since {value.obstacle}.</p>}
      <section class="card" aria-label="The purchase">
        <Purchase view={view} approval={value} />
        <Facts view={view} approval={value} />
      </section>
      {pending && mayControl.value && <Decision approval={value} action={action} decide={decide} />}
      {pending && !mayControl.value && <p class="notice plain">A viewer's token cannot decide this.</p>}
      {!pending && others > 0 && (
        <a class="button large" href={link("agoras", agora, "approvals")}>
          {others === 1 ? "1 more purchase waits" : `${others.toLocaleString()} more purchases wait`}
        </a>
      )}
    </div>
  );
}

function headingOf({ status }: ApprovalDetails, decidedHere: boolean): string {
  if (status === "pending") return "Approve this purchase?";
  if (status === "expired") return "This approval has expired";
  if (status === "void") return "This approval is no longer needed";
  return decidedHere ? `You have ${status} this purchase` : `This purchase was already ${status}`;
}

function Ending({ approval, focused }: { approval: ApprovalDetails; focused: boolean }): VNode {
  const formats = useFormats();
  return (
    <Outcome tone={statuses[approval.status].tone} focused={focused}>
      <strong>{endingOf(approval, formats)}.</strong> {approval.status !== "approved" && "Nothing was paid."}
      {approval.comment && <blockquote>{approval.comment}</blockquote>}
    </Outcome>
  );
}

function Purchase({ view, approval }: { view: Snapshot; approval: ApprovalDetails }): VNode {
  const [formats, now, agora] = [useFormats(), useMarketTime(view), view.agora.id];
  const { buyer, owner, status, total } = approval;
  // A time of delivery that has passed, or that of goods which were never bought, would mislead.
  const isAhead = (at = ""): boolean => status === "pending" && Date.parse(at) > now;
  const quoted: Offer[] = approval.offers ?? [approval.offer ?? approval];
  const offers = quoted.map((offer) => (isAhead(offer.deliveryAt) ? offer : { ...offer, deliveryAt: undefined }));
  const verb = status === "pending" ? "wants to pay" : status === "approved" ? "paid" : "wanted to pay";
  return (
    <>
      <div class="headline">
        <p>
          <a href={agentLink(agora, buyer)}>{buyer}</a>
          {owner && ` (for ${owner})`} {verb} <SellerLinks agora={agora} approval={approval} />
        </p>
        <strong>{formats.money(total)}</strong>
      </div>
      <Costs view={view} buyer={buyer} offers={offers} />
    </>
  );
}

function Facts({ view, approval }: { view: Snapshot; approval: ApprovalDetails }): VNode {
  const formats = useFormats();
  const { remaining, ownerLimit, expires, receiptId } = approval;
  const receipts = approval.receiptIds ?? (receiptId ? [receiptId] : []);
  return (
    <dl class="particulars">
      <dt>Why it {approval.status === "pending" ? "is" : "was"} held</dt>
      <dd>
        <Rule approval={approval} />
      </dd>
      {remaining && remaining !== "unlimited" && (
        <>
          <dt>Buyer's budget</dt>
          <dd>
            <strong>{formats.money(remaining)}</strong> left after this
          </dd>
        </>
      )}
      {ownerLimit?.limit && ownerLimit.left && (
        <>
          <dt>Owner's limit</dt>
          <dd>
            <strong>{formats.money(ownerLimit.left)}</strong> left after this
            <small>
              of {formats.money(ownerLimit.limit)}
              {ownerLimit.periodEnd && `, which renews on ${formats.date(ownerLimit.periodEnd)}`}
            </small>
          </dd>
        </>
      )}
      {approval.status === "pending" && (
        <>
          <dt>Expires</dt>
          <dd class="cause">
            <TimeLeft expires={expires} />
            <small>Then nothing is paid</small>
          </dd>
        </>
      )}
      {receipts.length > 0 && (
        <>
          <dt>{view.agora.hasOrders ? "Order" : "Receipt"}</dt>
          <dd>{receipts.map((receipt, i) => [i > 0 && ", ", <OrderLink key={receipt} id={receipt} />])}</dd>
        </>
      )}
    </dl>
  );
}

interface DecisionProps {
  approval: ApprovalDetails;
  action: Action;
  decide: (approve: boolean, comment: string) => Promise<void>;
}

/** It is no form, so that no key in the comment can pay. */
function Decision({ approval: { obstacle, total }, action, decide }: DecisionProps): VNode {
  const formats = useFormats();
  const [comment, setComment] = useState("");
  return (
    <>
      <div class="form">
        <label>
          <span>
            Comment <small>Optional. No agent is told it.</small>
          </span>
          <textarea name="comment" rows={2} maxLength={2000} onInput={(event) => setComment(event.currentTarget.value)} />
        </label>
      </div>
      <div class="verdicts">
        {action.fault && (
          <p class="notice bad cause" role="alert">
            {action.fault}
          </p>
        )}
        <button type="button" class="button large" aria-disabled={action.busy} onClick={() => decide(false, comment)}>
          <X /> Refuse
        </button>
        <button
          type="button"
          class="button large primary"
          aria-disabled={action.busy || Boolean(obstacle)}
          onClick={() => obstacle || decide(true, comment)}
        >
          <Check /> Approve {formats.money(total)}
        </button>
      </div>
    </>
  );
}
