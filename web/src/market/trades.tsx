import { ReceiptText } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Activity } from "../api/types";
import { OrderLink } from "../orders/link";
import { agentLink } from "../state/route";
import { Card, Empty } from "../ui/basics";
import { count, type Formats, itemsText, useFormats } from "../ui/format";

const shown = 30;

interface TradesProps {
  agora: string;
  title: string;
  activity: Pick<Activity, "sales" | "receipts">;
  /** Said of all trades, if there are any. */
  summary?: string;
  tools?: ComponentChildren;
}

/** What a turnover is made of. */
export function turnoverNote({ sales, refunded }: Pick<Activity, "sales" | "refunded">, formats: Formats): string {
  return count(sales, "trade") + (refunded ? `, less ${formats.money(refunded)} refunded` : "");
}

export function Trades({ agora, title, activity: { sales, receipts }, summary, tools }: TradesProps): VNode {
  const [formats, trades] = [useFormats(), receipts.slice(0, shown)];
  const extent = sales > trades.length ? `the last ${trades.length}` : sales > 1 && "newest first";
  return (
    <Card title={title} note={[sales > 0 && summary, extent].filter(Boolean).join(" · ")} tools={tools}>
      {trades.length ? (
        <ol class="trades">
          {trades.map(({ id, offerId, buyer, seller, items, total, at }) => (
            <li key={offerId}>
              <OrderLink id={id}>{itemsText(items)}</OrderLink>
              <strong class="amount">{formats.money(total)}</strong>
              <small>
                <a href={agentLink(agora, buyer)}>{buyer}</a> from <a href={agentLink(agora, seller)}>{seller}</a>
              </small>
              <small class="amount">{at && formats.moment(at)}</small>
            </li>
          ))}
        </ol>
      ) : (
        <Empty icon={ReceiptText} title="No trades yet">
          Each receipt appears here as it is settled.
        </Empty>
      )}
    </Card>
  );
}
