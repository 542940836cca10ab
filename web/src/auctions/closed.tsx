import type { VNode } from "preact";
import type { Auction } from "../api/types";
import { agentLink } from "../state/route";
import { count, itemsText, useFormats } from "../ui/format";
import { Quotes } from "./book";
import { kinds, termsOf } from "./wording";

export function ClosedAuction({ agora, auction }: { agora: string; auction: Auction }): VNode {
  const formats = useFormats();
  const { id, kind, period, price, quotes = [] } = auction;
  const facts = [
    kinds[kind]?.label,
    period && `period ${period}`,
    ...termsOf(auction, formats),
    formats.moment(auction.closesAt),
  ];
  const noun = kind === "reverse" ? "ask" : "bid";
  return (
    <li>
      <div>
        <h3>{itemsText([auction])}</h3>
        <small>
          <code>{id}</code> · {facts.filter(Boolean).join(" · ")}
        </small>
      </div>
      <div>
        <Result agora={agora} auction={auction} />
        {quotes.length > 0 && (
          <details>
            <summary>{count(quotes.length, noun)} at the close</summary>
            <Quotes agora={agora} label={`The ${noun}s in ${id}`} quotes={quotes} />
          </details>
        )}
      </div>
      <p class="amount">
        {kind === "double" && auction.trades > 1 && <small>last </small>}
        <strong>{price && formats.money(price)}</strong>
      </p>
    </li>
  );
}

function Result({ agora, auction: { kind, trades, winner, seller, buyer } }: { agora: string; auction: Auction }): VNode {
  if (!trades) return <p class="muted">No sale</p>;
  if (kind === "double") return <p>{count(trades, "trade")}</p>;
  const party = seller ?? buyer;
  return (
    <p>
      Won by {winner ? <a href={agentLink(agora, winner)}>{winner}</a> : "another buyer"}
      {party && (
        <>
          {seller ? ", from " : ", for "}
          <a href={agentLink(agora, party)}>{party}</a>
        </>
      )}
    </p>
  );
}
