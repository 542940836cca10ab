import type { VNode } from "preact";
import type { AuctionBook, AuctionQuote } from "../api/types";
import { agentLink } from "../state/route";
import { useFormats } from "../ui/format";

const depth = 10;

export function OrderBook({ agora, book }: { agora: string; book: AuctionBook }): VNode {
  const sides = [
    { label: "Bids", look: "good", quotes: book.bids, total: book.bidCount },
    { label: "Asks", look: "bad", quotes: book.asks, total: book.askCount },
  ];
  return (
    <div class="book">
      {sides.map(({ label, look, quotes, total = quotes.length }) => (
        <div key={label}>
          <h3 class={look}>{label}</h3>
          <Quotes agora={agora} label={label} quotes={quotes.slice(0, depth)} />
          {!quotes.length && <p class="muted small">None stands now.</p>}
          {total > depth && <p class="muted small">and {(total - depth).toLocaleString()} more</p>}
        </div>
      ))}
    </div>
  );
}

/** Best first. A quote has no name where the reader may not know it. */
export function Quotes({ agora, label, quotes }: { agora: string; label: string; quotes: AuctionQuote[] }): VNode | null {
  const formats = useFormats();
  if (!quotes.length) return null;
  return (
    <ol class="quotes" aria-label={label}>
      {quotes.map(({ agent, total }) => (
        <li key={agent}>
          {agent ? <a href={agentLink(agora, agent)}>{agent}</a> : <span class="muted">Name withheld</span>}
          <span class="amount">{formats.money(total)}</span>
        </li>
      ))}
    </ol>
  );
}
