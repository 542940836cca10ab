import { ArrowRight, Landmark } from "lucide-preact";
import type { VNode } from "preact";
import type { Message } from "../api/types";
import { ToOrder } from "../orders/link";
import { Avatar, Badge, type Tone, tabIndexOf } from "../ui/basics";
import { type Formats, itemsText, oneWay, useFormats } from "../ui/format";
import { CostParts } from "./cost";

const tones: Record<string, Tone> = { OFFER: "info", NEGOTIATE: "warn", BUY: "good", RECEIPT: "good", ERROR: "bad" };

interface MessageProps {
  message: Message;
  speaker: string;
  asker?: string;
  deferred?: boolean;
}

export function MessageRow({ message, speaker, asker, deferred }: MessageProps): VNode {
  const formats = useFormats();
  const { action, offers, code } = message;
  const to = message.targetAgent === "*" ? "all sellers" : (message.targetAgent ?? asker);
  const refusal = action === "ERROR";
  return (
    <div class={`message ${message.replyTo ? "reply" : ""} ${deferred ? "deferred" : ""}`}>
      {speaker === "market" ? (
        <span class="avatar market">
          <Landmark />
        </span>
      ) : (
        <Avatar name={speaker} />
      )}
      <div>
        <span class="parties">
          <strong>{speaker}</strong>
          {to && <ArrowRight role="img" aria-label="to" />}
          {to}
        </span>{" "}
        <Badge tone={deferred ? "plain" : tones[action]}>{refusal ? "refused" : action.toLowerCase()}</Badge>{" "}
        {deferred && <Badge tone="warn">deferred, never run</Badge>} <span class="gist">{oneWay(gistOf(message, formats))}</span>{" "}
        <ToOrder id={message.receipt?.id ?? message.order?.id} />
        {(message.text || code) && (
          <span class={refusal ? "said notice bad" : "said"} tabIndex={tabIndexOf(message.text)}>
            <bdi>{message.text}</bdi> {code && <code>{code}</code>}
          </span>
        )}
        {message.receipt && <CostParts of={message.receipt} />}
        {offers && (
          <div class="offers">
            {offers.map((offer, i) => (
              <div class="offer" key={i} title={offer.expires && `Good until ${formats.moment(offer.expires)}`}>
                <strong>{formats.money(offer.total)}</strong> {itemsText(offer.items)} <code>{offer.offerId}</code>
                <CostParts of={offer} />
              </div>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}

/** The fields of a message in words, apart from its text and offers. */
function gistOf(
  { action, from, receipt, items, topic, quantity, total, offerId, offerIds, until, catalog, order }: Message,
  formats: Formats,
): string {
  if (receipt && from === "market") {
    const shipping = Number(receipt.shipping) > 0 ? `, with ${formats.money(receipt.shipping ?? "")} for shipping` : "";
    return `${receipt.buyer} paid ${receipt.seller} ${formats.money(receipt.total)} for ${itemsText(receipt.items)}${shipping} (${receipt.id})`;
  }
  if (order) return `${itemsText(order.items)} from ${order.seller}`;
  if (catalog) return catalog.map((ware) => ware.item).join(", ");
  const goods = items?.length
    ? itemsText(items)
    : quantity && topic && !topic.startsWith(`${quantity} `)
      ? `${quantity} × ${topic}`
      : topic;
  const ids = offerIds?.join(", ") ?? offerId;
  const offer = action === "ERROR" || !ids ? undefined : goods ? `(${ids})` : `the ${offerIds ? "offers" : "offer"} ${ids}`;
  return [total && `${formats.money(total)} for`, goods, offer, until && `until ${formats.moment(until)}`]
    .filter(Boolean)
    .join(" ");
}
