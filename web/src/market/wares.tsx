import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Agent, Ware } from "../api/types";
import { Formats, oneWay, useFormats } from "../ui/format";
import { matches } from "../ui/paging";

const per: Record<string, string> = { unit: "each", l: "per litre", m: "per metre" };

interface WaresProps {
  seller: Agent;
  wares: Ware[];
  /** What was searched for. A ware that it finds by another name shows that name. */
  sought?: string;
  /** Adds codes, minimum orders, lead times and every tier. */
  detailed?: boolean;
}

/** A seller's prices and terms are in its own currency, which may not be the agora's. */
export function usePricesOf({ currency }: Agent): Formats {
  const formats = useFormats();
  return useMemo(() => (currency ? new Formats(currency) : formats), [currency, formats]);
}

export function Wares({ seller, wares, sought = "", detailed }: WaresProps): VNode {
  const prices = usePricesOf(seller);
  return (
    <ul class="wares">
      {wares.map((ware, i) => (
        <li key={i}>
          <span>
            {ware.quantity > 1 && `${ware.quantity} × `}
            {oneWay(ware.item)}
            <small>
              {factsOf(ware, sought, detailed).map((fact) => `${oneWay(fact)} · `)}
              <Stock ware={ware} />
            </small>
          </span>
          <span class="amount">
            {ware.price && prices.money(ware.price)}
            {ware.pricePer && (
              <small>
                {prices.money(ware.pricePer.price)} {per[ware.pricePer.unit] ?? `per ${ware.pricePer.unit}`}
              </small>
            )}
            {(detailed ? ware.tiers : ware.tiers?.slice(-1))?.map(({ from, price }) => (
              <small key={from}>
                {prices.money(price)} from {from.toLocaleString()}
              </small>
            ))}
          </span>
        </li>
      ))}
    </ul>
  );
}

function factsOf(ware: Ware, sought: string, detailed = false): string[] {
  const { item, variant, size, sku, gtin, aliases = [], minOrder = 0, leadTime } = ware;
  const hidden = sought && !matches(`${item} ${variant ?? ""}`, sought);
  const otherName = hidden && [sku, gtin, ...aliases].find((name) => name && matches(name, sought));
  const details = detailed ? [sku, minOrder > 1 && `at least ${minOrder.toLocaleString()}`, leadTime && `takes ${leadTime}`] : [];
  return [...new Set([variant, size, otherName, ...details])].filter((fact): fact is string => Boolean(fact));
}

function Stock({ ware: { stock, restock } }: { ware: Ware }): VNode {
  const [formats, next] = [useFormats(), restock?.[0]];
  if (stock === undefined) return <span>unlimited</span>;
  return (
    <span class={stock ? "" : "sold-out"}>
      {stock ? `${stock.toLocaleString()} in stock` : "sold out"}
      {next && `, more on ${formats.moment(next.at)}`}
    </span>
  );
}
