import { Check, MessageSquarePlus, X } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { commands } from "../api/commands";
import type { Approval } from "../api/types";
import { agentLink, link } from "../state/route";
import { mayControl } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { Avatar } from "../ui/basics";
import { Command } from "../ui/command";
import { itemsText, useFormats } from "../ui/format";
import { Outcome } from "../ui/outcome";
import { Rule, SellerLinks, statuses, TimeLeft } from "./wording";

/** A reset begins the ids again. */
function identityOf({ id, expires }: Approval): string {
  return `${id} ${expires}`;
}

/** Cards to decide on. The one that was decided last leaves a line in its place, where the keyboard goes on from. */
export function PendingApprovals({ view, approvals }: { view: Snapshot; approvals: Approval[] }): VNode {
  const formats = useFormats();
  // It is kept from the press on, since the event that ends it may come before the answer.
  const [last, setLast] = useState<Approval>();
  const decide = async (approval: Approval, approve: boolean, comment: string): Promise<void> => {
    setLast(approval);
    try {
      setLast(await commands.decide(view.agora.id, approval.id, approve, comment));
    } catch (error) {
      setLast(undefined);
      throw error;
    }
  };
  const shown = new Map([...approvals, ...(last ? [last] : [])].map((approval) => [identityOf(approval), approval]));
  return (
    <>
      {[...shown]
        .sort(([, a], [, b]) => Number(a.id.slice(1)) - Number(b.id.slice(1)))
        .map(([key, approval]) =>
          approval.status === "pending" ? (
            <ApprovalCard key={key} view={view} approval={approval} decide={(yes, comment) => decide(approval, yes, comment)} />
          ) : (
            <Outcome key={key} tone={statuses[approval.status].tone} focused>
              <strong>{statuses[approval.status].label}.</strong> {approval.buyer}{" "}
              {approval.status === "approved" ? "has paid" : "does not pay"} {approval.seller} {formats.money(approval.total)}.
            </Outcome>
          ),
        )}
    </>
  );
}

interface CardProps {
  view: Snapshot;
  approval: Approval;
  decide: (approve: boolean, comment: string) => Promise<void>;
}

function ApprovalCard({ view, approval, decide }: CardProps): VNode {
  const [formats, agora, card] = [useFormats(), view.agora.id, useRef<HTMLElement>(null)];
  const [comment, setComment] = useState<string>();
  const { id, buyer, total } = approval;
  const remaining = view.summaries.get(keyOf(buyer))?.remaining;
  const commenting = comment !== undefined;
  useLayoutEffect(() => {
    if (commenting) card.current?.querySelector("input")?.focus();
  }, [commenting]);
  // The card also goes when somebody else decides, or the time runs out.
  useLayoutEffect(() => {
    const element = card.current;
    return () => {
      if (element?.contains(document.activeElement)) element.closest("main")?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <article ref={card} class="card approval" aria-label={`Approval ${id}`}>
      <Avatar name={buyer} />
      <div>
        <p>
          <a href={agentLink(agora, buyer)}>{buyer}</a> wants to pay <SellerLinks agora={agora} approval={approval} />{" "}
          <strong>{formats.money(total)}</strong>
        </p>
        <p class="clamp">{itemsText(approval.items)}</p>
        <p class="muted small">
          <Rule approval={approval} />
          {remaining && remaining !== "unlimited" && ` · leaves ${formats.money(remaining)} of its budget`} · expires{" "}
          <TimeLeft expires={approval.expires} /> · <a href={link("agoras", agora, "approvals", id)}>Details</a>
        </p>
        {commenting && (
          <input
            aria-label="Comment"
            placeholder="Comment, for the record"
            maxLength={2000}
            value={comment}
            onInput={(event) => setComment(event.currentTarget.value)}
          />
        )}
      </div>
      <div class="tools">
        {mayControl.value && !commenting && (
          <button
            type="button"
            class="button quiet square"
            aria-label="Add a comment"
            title="Add a comment"
            onClick={() => setComment("")}
          >
            <MessageSquarePlus />
          </button>
        )}
        <Command label="Refuse" icon={X} act={() => decide(false, comment ?? "")} />
        <Command label="Approve" icon={Check} look="primary" act={() => decide(true, comment ?? "")} />
      </div>
    </article>
  );
}
