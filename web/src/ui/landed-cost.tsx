import type { VNode } from "preact";
import type { Item } from "../api/types";
import { count, useFormats, wareName } from "./format";

/** An offer, a receipt or an order. Its amounts are in the agora's currency. */
export interface Cost {
  items: Item[];
  total: string;
  shipping?: string;
  deliveryAt?: string;
  /** For each line, the units from which its tier applies, or 0 if it reaches none. */
  tiers?: number[];
}

/** A seller's own currency, and what one unit of it costs in the agora's. A seller and its messages have both. */
export interface Conversion {
  currency?: string;
  rate?: string;
}

/** False where the total is all there is to say, as on an agora without terms. */
export function hasParts({ items, shipping }: Cost): boolean {
  return shipping !== undefined || items.some((item) => item.total !== undefined);
}

/** What a total is made of. Every figure is the server's. */
export function LandedCost({ cost, conversion }: { cost: Cost; conversion?: Conversion }): VNode {
  const formats = useFormats();
  const { items, total, shipping, deliveryAt, tiers } = cost;
  const notes = [
    conversion?.rate && `Converted at 1 ${conversion.currency} = ${formats.money(conversion.rate)}`,
    deliveryAt && `Delivery by ${formats.moment(deliveryAt)}`,
  ].filter(Boolean);
  return (
    <div class="landed">
      <table aria-label="Landed cost">
        <tbody>
          {items.map((item, i) => (
            <tr key={i}>
              <th scope="row">
                <bdi>{wareName(item)}</bdi>{" "}
                <small>
                  {item.unitPrice
                    ? `${item.quantity.toLocaleString()} × ${formats.money(item.unitPrice)}`
                    : count(item.quantity, "unit")}
                  {tiers?.[i] ? `, in the tier from ${tiers[i].toLocaleString()} units` : ""}
                </small>
              </th>
              <td class="amount">{item.total && formats.money(item.total)}</td>
            </tr>
          ))}
          {shipping !== undefined && (
            <tr>
              <th scope="row">Shipping</th>
              <td class="amount">{Number(shipping) ? formats.money(shipping) : "Free"}</td>
            </tr>
          )}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">Total</th>
            <td class="amount">{formats.money(total)}</td>
          </tr>
        </tfoot>
      </table>
      {notes.length > 0 && <p class="muted small">{notes.join(" · ")}</p>}
    </div>
  );
}
