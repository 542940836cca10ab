import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { PriceListPreview, Ware } from "../api/types";
import { Card } from "../ui/basics";
import { count, Formats, oneWay, wareName } from "../ui/format";
import { pageOf } from "../ui/paging";

const pageSize = 10;

export function Remarks({ preview: { errors, notes, leftOut, needsColumns } }: { preview: PriceListPreview }): VNode | null {
  // The choice of columns says what is missing.
  if (needsColumns) return null;
  const others = notes?.filter((note) => !errors?.includes(note)) ?? [];
  return (
    <>
      {errors && (
        <Card title="This cannot be saved yet" note="Correct the file and choose it again, or change how it is read.">
          <div role="alert">
            <Messages look="bad" messages={errors} />
          </div>
        </Card>
      )}
      {others.length > 0 && (
        <Card title={leftOut ? `${count(leftOut, "row")} left out` : "Notes"}>
          <Messages look="" messages={others} />
        </Card>
      )}
    </>
  );
}

function Messages({ look, messages }: { look: string; messages: string[] }): VNode {
  return (
    <ul class={`remarks ${look}`}>
      {messages.map((message) => (
        <li key={message} class="cause">
          {oneWay(message)}
        </li>
      ))}
    </ul>
  );
}

export function Lines({ preview, fileName }: { preview: PriceListPreview; fileName: string }): VNode | null {
  const { wares = [], lines, currency } = preview;
  const formats = useMemo(() => new Formats(currency), [currency]);
  if (!wares.length) return null;
  const { shown, pager } = pageOf(wares, pageSize, "lines");
  const extent = lines > wares.length ? `, of which these are the first ${wares.length}` : "";
  return (
    <Card title={`${count(lines, "line")} read`} note={`from ${oneWay(fileName)}${extent}`}>
      <table class="figures-table lines">
        <thead>
          <tr>
            <th>Item</th>
            <th class="amount">Stock</th>
            <th class="amount">Price</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((ware, i) => (
            <tr key={i}>
              <td>
                {ware.quantity > 1 && `${ware.quantity.toLocaleString()} × `}
                {wareName(ware)}
                <small>{detailsOf(ware, formats)}</small>
              </td>
              <td class="amount">{ware.stock?.toLocaleString() ?? <span class="muted">unlimited</span>}</td>
              <td class="amount">{ware.price && formats.money(ware.price)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </Card>
  );
}

function detailsOf({ sku, gtin, minOrder, leadTime, tiers = [], aliases }: Ware, formats: Formats): string {
  const details = [
    sku && `SKU ${sku}`,
    gtin && `barcode ${gtin}`,
    minOrder && `at least ${minOrder.toLocaleString()}`,
    leadTime && `arrives in ${leadTime}`,
    ...tiers.map(({ from, price }) => `${formats.money(price)} from ${from.toLocaleString()}`),
    aliases && `also called ${aliases.join(", ")}`,
  ];
  return oneWay(details.filter(Boolean).join(" · "));
}
