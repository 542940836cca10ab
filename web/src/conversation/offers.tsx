import { Circle, CircleCheck, Tag } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Agent, Goal, Item, Offer } from "../api/types";
import type { Story } from "../state/record";
import { Badge, Card } from "../ui/basics";
import { goalText, itemsText, useFormats } from "../ui/format";

const firstShown = 6;

/** A seller's last offer for some goods. */
interface Deal {
  offer: Offer;
  /** The total that the haggling began with. */
  opening: string;
  paid: boolean;
}

/** Sets the offers side by side, under the goal that they are for. */
export function Offers({ agent, story }: { agent?: Agent; story?: Story }): VNode | null {
  const deals = useMemo(() => (story ? dealsOf(story) : []), [story]);
  const goals: (Goal & { met?: boolean })[] = story?.summary.goals ?? agent?.goals ?? [];
  if (!goals.length && !deals.length) return null;
  const byGoal = Map.groupBy(deals, ({ offer }) => goalOf(offer, goals));
  const others = byGoal.get(undefined);
  return (
    <Card title="Goals and offers">
      <ul class="goals">
        {goals.map((goal, i) => (
          <li key={i}>
            <h3>
              {goal.met ? <CircleCheck class="good" aria-label="Met" /> : <Circle class="muted" aria-label="Open" />}
              {goalText(goal)}
            </h3>
            <Deals deals={byGoal.get(goal) ?? []} />
          </li>
        ))}
        {others && (
          <li>
            <h3>
              <Tag class="muted" /> Other offers
            </h3>
            <Deals deals={others} />
          </li>
        )}
      </ul>
    </Card>
  );
}

function Deals({ deals }: { deals: Deal[] }): VNode {
  const [all, setAll] = useState(false);
  if (!deals.length) return <p class="muted small">No offer</p>;
  return (
    <div class="offers">
      {deals.slice(0, all ? undefined : firstShown).map((deal) => (
        <OfferCard key={deal.offer.offerId} {...deal} />
      ))}
      {!all && deals.length > firstShown && (
        <button type="button" class="button quiet" onClick={() => setAll(true)}>
          {deals.length - firstShown} more
        </button>
      )}
    </div>
  );
}

function OfferCard({ offer, opening, paid }: Deal): VNode {
  const formats = useFormats();
  return (
    <div class={paid ? "offer paid" : "offer"}>
      <p>
        <strong>{formats.money(offer.total)}</strong>
        {opening !== offer.total && <s title="The first offer">{formats.money(opening)}</s>}
        {paid && <Badge tone="good">Paid</Badge>}
      </p>
      <small>
        <b>{offer.seller}</b> · {itemsText(offer.items)}
      </small>
    </div>
  );
}

/** Those paid come first, and then the cheapest. */
function dealsOf({ entries, summary }: Story): Deal[] {
  const bought = new Set(summary.receipts.map((receipt) => receipt.offerId));
  const [closed, open]: [Deal[], Map<string, Deal>] = [[], new Map()];
  for (const offer of entries.flatMap(({ message }) => message?.offers?.filter((each) => each.seller === message.from) ?? [])) {
    const key = JSON.stringify([offer.seller, itemsText(offer.items)]);
    const deal = { offer, opening: open.get(key)?.opening ?? offer.total, paid: bought.has(offer.offerId ?? "") };
    open.delete(key);
    if (deal.paid) closed.push(deal);
    else open.set(key, deal);
  }
  return [...closed, ...[...open.values()].sort((a, b) => Number(a.offer.total) - Number(b.offer.total))];
}

/** Only sorts offers for the eye. Whether a goal is met is the server's word. */
function goalOf(offer: Offer, goals: Goal[]): Goal | undefined {
  const offered = offer.items.flatMap(namesOf);
  const fitting = (fits: (a: string, b: string) => boolean): Goal | undefined =>
    goals.find((goal) => wantedBy(goal).some((wanted) => offered.some((name) => fits(name, wanted))));
  return fitting((a, b) => a === b) ?? fitting((a, b) => a.includes(b) || b.includes(a));
}

function namesOf({ item, sku, gtin, aliases = [] }: Item): string[] {
  return [item, sku, gtin, ...aliases].flatMap((name) => (name ? [name.toLowerCase()] : []));
}

function wantedBy(goal: Goal): string[] {
  return (goal.anyOf ?? goal.allOf)?.flatMap(wantedBy) ?? [(goal.item || goal.sku || goal.gtin || "").toLowerCase()];
}
