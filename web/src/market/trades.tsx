import { ReceiptText } from "lucide-preact";
import type { VNode } from "preact";
import type { Receipt } from "../api/types";
import { OrderLink } from "../orders/link";
import { agentLink } from "../state/route";
import { Card, Empty } from "../ui/basics";
import { itemsText, useFormats } from "../ui/format";

const shown = 30;

export function Trades({
  agora,
  title,
  trades,
}: {
  agora: string;
  title: string;
  trades: (Omit<Receipt, "id"> & { id?: string })[];
}): VNode {
  const formats = useFormats();
  return (
    <Card title={title} note={trades.length > shown ? `the last ${shown}` : trades.length > 1 && "newest first"}>
      {trades.length ? (
        <ol class="trades">
          {trades.slice(0, shown).map(({ id, offerId, buyer, seller, items, total, at }) => (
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
