import type { VNode } from "preact";
import { api, bodyOf } from "../api/client";
import type { Auction, AuctionQuote } from "../api/types";
import { useResource } from "../state/resource";
import { agentLink } from "../state/route";
import type { Snapshot } from "../state/snapshot";
import { Badge, Stat } from "../ui/basics";
import { count, itemsText, useFormats } from "../ui/format";
import { useMarketTime } from "../ui/hooks";
import { OrderBook, Quotes } from "./book";
import { kinds, termsOf, timeLeft } from "./wording";

/** Sellers' asks and built-in traders' quotes have no events. */
const bookMillis = 2000;

export function OpenAuction({ view, auction }: { view: Snapshot; auction: Auction }): VNode {
  const [formats, agora] = [useFormats(), view.agora.id];
  const { id, kind, period, seller, buyer } = auction;
  const book = useResource(
    (signal) => bodyOf(api.GET("/v1/agoras/{agora}/auctions/{id}/book", { params: { path: { agora, id } }, signal })),
    [agora, id, period],
    {
      refreshOn: (event) => (event.auction?.id ?? event.message?.auctionId) === id || event.type === "receipt",
      everyMillis: bookMillis,
    },
  );
  const party = seller ?? buyer;
  return (
    <article class={`card auction ${kind}`} aria-label={`Auction ${id}`}>
      <header>
        <h2>{itemsText([auction])}</h2>
        <Badge tone="info">{kinds[kind]?.label}</Badge>
      </header>
      <div class="card-body">
        <p class="muted small">
          <code>{id}</code>
          {party && (
            <>
              {seller ? " · sold by " : " · wanted by "}
              <a href={agentLink(agora, party)}>{party}</a>
            </>
          )}
          {termsOf(auction, formats).map((term) => ` · ${term}`)}
          <br />
          {kinds[kind]?.rule}
        </p>
        <dl class="figures">
          <TimeLeft view={view} closesAt={auction.closesAt} />
          <Standing auction={auction} quoted={book.value?.bidCount ?? book.value?.askCount} />
        </dl>
        {book.fault && <p class="notice bad cause">{book.fault}</p>}
        {book.value &&
          (kind === "double" ? (
            <OrderBook agora={agora} book={book.value} />
          ) : (
            <StandingBids agora={agora} kind={kind} bids={book.value.bids} />
          ))}
      </div>
    </article>
  );
}

/** Of sealed bids, an owner is shown those of its own buyers. */
function StandingBids({ agora, kind, bids }: { agora: string; kind: string; bids: AuctionQuote[] }): VNode | null {
  if (!bids.length) return null;
  const label = kind === "english" ? "In the lead" : "Your buyers' bids";
  return (
    <div>
      <h3>{label}</h3>
      <Quotes agora={agora} label={label} quotes={bids} />
    </div>
  );
}

function TimeLeft({ view, closesAt }: { view: Snapshot; closesAt: string }): VNode {
  const [formats, left] = [useFormats(), Date.parse(closesAt) - useMarketTime(view)];
  return (
    <Stat label={view.agora.clock?.simulated ? "Simulated time left" : "Time left"} note={`Closes ${formats.moment(closesAt)}`}>
      {left > 0 ? timeLeft(left) : "Closing"}
    </Stat>
  );
}

/** The one figure that says how the bidding stands. Only the operator is told how many have quoted. */
function Standing({ auction, quoted }: { auction: Auction; quoted?: number }): VNode {
  const formats = useFormats();
  const { kind, price, trades, bestBid, minBid } = auction;
  const amount = (value?: string): string => (value ? formats.money(value) : "–");
  if (kind === "double") {
    return (
      <Stat label="Last price" note={count(trades, "trade")}>
        {amount(price)}
      </Stat>
    );
  }
  if (kind === "english") {
    return (
      <Stat label="Highest bid" note={`The next must be ${amount(minBid)} or more`}>
        {amount(bestBid)}
      </Stat>
    );
  }
  return (
    <Stat label={kind === "reverse" ? "Sealed asks" : "Sealed bids"} note="Hidden until the close">
      {quoted?.toLocaleString() ?? "–"}
    </Stat>
  );
}
