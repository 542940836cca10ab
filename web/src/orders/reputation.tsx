import type { VNode } from "preact";
import type { Agent } from "../api/types";
import { link } from "../state/route";
import { Stat } from "../ui/basics";
import { count, useFormats } from "../ui/format";

// Only a seller under escrow has a reputation, and an owner is not told its balance.

/** With all three decimals, since a buyer's minReputation is held against them. */
function scoreText(score: number): string {
  return score.toLocaleString(undefined, { minimumFractionDigits: 2, maximumFractionDigits: 3 });
}

function starsText(stars: number): string {
  return stars.toLocaleString(undefined, { maximumFractionDigits: 1 });
}

/** A seller's record, for its card. */
export function SellerRecord({ seller: { reputation, balance, escrow } }: { seller: Agent }): VNode | null {
  const formats = useFormats();
  if (!reputation) return null;
  const { score, orders, completed, stars } = reputation;
  return (
    <dl class="seller-record">
      <div>
        <dt>Reputation</dt>
        <dd>
          <strong>{scoreText(score)}</strong> {stars > 0 && <small>· {starsText(stars)} of 5 stars</small>}
        </dd>
        <dd class="muted">
          {orders ? `${completed.toLocaleString()} of ${orders.toLocaleString()} completed` : "No record yet"}
        </dd>
      </div>
      {balance && (
        <div class="amount">
          <dt>Balance</dt>
          <dd>
            <strong>{formats.money(balance)}</strong>
          </dd>
          {Number(escrow) > 0 && <dd class="muted">{formats.money(escrow ?? "")} in escrow</dd>}
        </div>
      )}
    </dl>
  );
}

/** A seller's record, for its page. */
export function SellerFigures({ agora, seller }: { agora: string; seller: Agent }): VNode | null {
  const formats = useFormats();
  const { name, reputation, balance, escrow } = seller;
  if (!reputation) return null;
  const { score, orders, completed, onTime, refunded, stars } = reputation;
  const outcomes = `${onTime.toLocaleString()} on time, ${refunded.toLocaleString()} refunded`;
  const itsOrders = (
    <a class="order-link" href={`${link("agoras", agora, "orders")}?${new URLSearchParams({ seller: name })}`}>
      See all
    </a>
  );
  return (
    <dl class="card stats">
      <Stat label="Reputation" note={orders ? `From ${count(orders, "closed order")}` : "That of a new seller"}>
        {scoreText(score)} <small>of 1</small>
      </Stat>
      <Stat
        label="Orders completed"
        note={
          <>
            {orders > 0 && `${outcomes} · `}
            {itsOrders}
          </>
        }
      >
        {completed.toLocaleString()} {orders > 0 && <small>of {orders.toLocaleString()}</small>}
      </Stat>
      <Stat label="Rating" note={stars ? "From its customers" : "Not rated"}>
        {stars ? starsText(stars) : "–"} {stars > 0 && <small>of 5 stars</small>}
      </Stat>
      <Stat label="Balance" note={escrow ? `${formats.money(escrow)} is in escrow` : "Not shown to owners"}>
        {balance ? formats.money(balance) : "–"}
      </Stat>
    </dl>
  );
}
