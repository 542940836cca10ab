import { Circle, CircleCheck, Tag } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ReportedOffer } from "../api/buyers";
import type { Goal } from "../api/types";
import { Badge, Card, type Tone } from "../ui/basics";
import { count, goalText, itemsText, useFormats } from "../ui/format";
import { hasParts } from "../ui/landed-cost";
import { CostParts } from "./cost";
import type { Offered } from "./offer-report";

const firstShown = 6;
const moreShown = 60;

/** In the order in which offers are shown. */
const statuses: Record<ReportedOffer["status"], [label: string, tone: Tone]> = {
  paid: ["Paid", "good"],
  held: ["Awaits approval", "warn"],
  open: ["Open", "info"],
  refunded: ["Refunded", "bad"],
  released: ["Not approved", "bad"],
  unused: ["Not taken", "plain"],
  withdrawn: ["Withdrawn", "plain"],
  expired: ["Expired", "plain"],
  superseded: ["Superseded", "plain"],
};
const ranks = Object.keys(statuses);

/** Sets the offers side by side, under the goals that the server says they serve. */
export function Offers({
  goals: known = [],
  offered,
  begun,
}: {
  goals?: Goal[];
  offered: Offered;
  begun: boolean;
}): VNode | null {
  const formats = useFormats();
  const { value: report, fault } = offered;
  const goals: (Goal & { met?: boolean })[] = report?.goals ?? known;
  const offers = useMemo(() => lastOffers(report?.offers ?? []), [report]);
  if (!goals.length && !offers.length) return null;
  const others = offers.filter((offer) => !offer.goals.length);
  const none = report || !begun ? "No offer" : (fault ?? "Loading…");
  return (
    <Card title="Goals and offers" note={report?.omitted ? `Without the oldest ${count(report.omitted, "offer")}` : undefined}>
      <ul class="goals">
        {goals.map((goal, i) => (
          <li key={i}>
            <h3>
              {goal.met ? <CircleCheck class="good" aria-label="Met" /> : <Circle class="muted" aria-label="Open" />}
              {goalText(goal, formats)}
            </h3>
            <OfferCards offers={offers.filter((offer) => offer.goals.includes(i))} none={none} />
          </li>
        ))}
        {others.length > 0 && (
          <li>
            <h3>
              <Tag class="muted" /> Other offers
            </h3>
            <OfferCards offers={others} none={none} />
          </li>
        )}
      </ul>
    </Card>
  );
}

/** Leaves out those that a seller has followed with another. Among equals, the cheapest come first. */
function lastOffers(offers: ReportedOffer[]): ReportedOffer[] {
  return offers
    .filter(({ successor }) => !successor)
    .sort((a, b) => ranks.indexOf(a.status) - ranks.indexOf(b.status) || Number(a.total) - Number(b.total));
}

function OfferCards({ offers, none }: { offers: ReportedOffer[]; none: string }): VNode {
  const [shown, setShown] = useState(firstShown);
  if (!offers.length) return <p class="muted small">{none}</p>;
  return (
    <div class="offers">
      {offers.slice(0, shown).map((offer) => (
        <OfferCard key={`${offer.offerId} ${offer.seller} ${offer.total}`} offer={offer} />
      ))}
      {offers.length > firstShown && (
        <button
          type="button"
          class="button quiet"
          onClick={() => setShown(offers.length > shown ? shown + moreShown : firstShown)}
        >
          {offers.length > shown ? `${(offers.length - shown).toLocaleString()} more` : "Fewer"}
        </button>
      )}
    </div>
  );
}

function OfferCard({ offer }: { offer: ReportedOffer }): VNode {
  const formats = useFormats();
  const { status, order, items, expires, firstTotal, deliveryAt } = offer;
  const inEscrow = status === "paid" && order && order !== "completed";
  const [label, tone]: [string, Tone] = inEscrow ? [order === "disputed" ? "Disputed" : "In escrow", "warn"] : statuses[status];
  const notes = [
    offer.goals.length > 1 && items.length > 1 && `One price for ${count(offer.goals.length, "goal")}`,
    status === "open" && expires && `Good until ${formats.moment(expires)}`,
    status === "paid" && deliveryAt && `Delivery by ${formats.moment(deliveryAt)}`,
  ].filter(Boolean);
  return (
    <div class={`offer ${status}`}>
      <p>
        <strong>{formats.money(offer.total)}</strong>
        {firstTotal && <s title="The first offer">{formats.money(firstTotal)}</s>}
        <Badge tone={tone}>{label}</Badge>
      </p>
      <small>
        <b>{offer.seller}</b> · {items.length > 2 && hasParts(offer) ? count(items.length, "line") : itemsText(items)}
      </small>
      {notes.length > 0 && <small>{notes.join(" · ")}</small>}
      <CostParts of={offer} />
    </div>
  );
}
