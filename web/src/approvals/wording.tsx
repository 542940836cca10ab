import type { VNode } from "preact";
import type { Approval } from "../api/types";
import { agentLink } from "../state/route";
import type { Tone } from "../ui/basics";
import { duration, type Formats, useFormats } from "../ui/format";
import { useNow } from "../ui/hooks";

export const statuses: Record<Approval["status"], { label: string; tone: Tone }> = {
  pending: { label: "Pending", tone: "warn" },
  approved: { label: "Approved", tone: "good" },
  refused: { label: "Refused", tone: "bad" },
  expired: { label: "Expired", tone: "plain" },
  void: { label: "Void", tone: "plain" },
};

/** How an approval has ended: who decided and when, or why nobody did. */
export function endingOf({ status, decidedBy, decidedAt, expires }: Approval, formats: Formats): string {
  if (status === "expired") return `Nobody had decided by ${formats.moment(expires)}`;
  if (status === "void") return "The mission ended, or its buyer was removed, before anyone decided";
  const by = decidedBy && decidedBy !== "anonymous (no token)" ? ` by ${decidedBy}` : "";
  return `${statuses[status].label}${by}${decidedAt ? ` on ${formats.moment(decidedAt)}` : ""}`;
}

/** Why a purchase is held. The two usual conditions are put into words, and any other is quoted. */
export function Rule({ approval: { buyer, reason } }: { approval: Approval }): VNode {
  const formats = useFormats();
  const threshold = /^\$total *> *(\d+(?:\.\d+)?)$/.exec(reason.trim())?.[1];
  if (reason === "true") return <>{buyer} asks before every purchase</>;
  if (threshold) return <>{`${buyer} asks before paying more than ${formats.money(threshold)}`}</>;
  return (
    <>
      {buyer} asks {reason.includes(" failed: ") ? "because" : "when"} <code>{reason}</code>
    </>
  );
}

export function TimeLeft({ expires }: { expires: string }): VNode {
  const left = Date.parse(expires) - useNow();
  return <>{left > 1000 ? `in ${duration(left).replace(" ", "\u00a0")}` : "now"}</>;
}

/** A basket can have several. */
export function SellerLinks({ agora, approval }: { agora: string; approval: Approval }): VNode {
  const names = new Set(approval.offers?.map((offer) => offer.seller ?? "") ?? [approval.seller]);
  return (
    <>
      {[...names].map((name, i) => [
        i > 0 && (i === names.size - 1 ? " and " : ", "),
        <a key={name} href={agentLink(agora, name)}>
          {name}
        </a>,
      ])}
    </>
  );
}
