import { ChartScatter } from "lucide-preact";
import type { VNode } from "preact";
import type { Price } from "../api/types";
import { param, setParams } from "../state/route";
import { Card, Empty } from "../ui/basics";
import { wareName } from "../ui/format";
import { Plot, type Point } from "./plot";
import { needsLogScale } from "./plot-parts";

const colours = 6;
const mostPoints = 240;

function goodsOf({ items }: Price): string {
  return items.map(wareName).join(" + ");
}

/** A bundle counts as one unit. A single line has its price without shipping, where it states one. */
function unitPrice({ items: [first, ...others], total }: Price): number {
  if (!first || others.length) return Number(total);
  return first.unitPrice ? Number(first.unitPrice) : Number(total) / first.quantity;
}

/** Once trade has begun, there may have been offers before those that the server still tells of. */
export function Prices({ prices, begun }: { prices: Price[]; begun: boolean }): VNode {
  const byGoods = Map.groupBy(prices, goodsOf);
  const chosen = byGoods.has(param("item")) ? param("item") : "";
  const recent = (byGoods.get(chosen) ?? prices).slice(-mostPoints);
  // By name, so that goods keep their colour as the market moves on.
  const commonest = [...new Set(recent.map(goodsOf))].sort(
    (a, b) => (byGoods.get(b)?.length ?? 0) - (byGoods.get(a)?.length ?? 0),
  );
  const coloured = commonest.slice(0, colours).sort();
  const seriesOf = (goods: string): string => `series-${coloured.includes(goods) ? coloured.indexOf(goods) : "other"}`;
  const points = recent.map(
    (price): Point => ({ ...price, value: unitPrice(price), goods: goodsOf(price), series: seriesOf(goodsOf(price)) }),
  );
  const note = [
    "per unit",
    needsLogScale(points.map((point) => point.value)) && "log scale",
    points.length === mostPoints && `the last ${mostPoints}`,
  ];
  const choice = (
    <select aria-label="Item" value={chosen} onChange={(event) => setParams({ item: event.currentTarget.value })}>
      <option value="">All items</option>
      {[...byGoods.keys()].sort().map((goods) => (
        <option key={goods} value={goods}>
          {goods}
        </option>
      ))}
    </select>
  );
  return (
    <Card title="Prices" note={note.filter(Boolean).join(", ")} tools={byGoods.size > 1 && choice}>
      {points.length ? (
        <>
          <Plot points={points} />
          <ul class="legend">
            <li>
              <span class="mark offered" /> offered
            </li>
            <li class="apart">
              <span class="mark" /> paid
            </li>
            {coloured.map((goods) => (
              <li key={goods}>
                <span class={`mark swatch ${seriesOf(goods)}`} /> {goods}
              </li>
            ))}
            {points.some((point) => !coloured.includes(point.goods)) && (
              <li>
                <span class="mark swatch series-other" /> others
              </li>
            )}
          </ul>
        </>
      ) : (
        <Empty icon={ChartScatter} title={begun ? "No recent prices" : "No prices yet"}>
          Offers and payments are plotted once a buyer asks.
        </Empty>
      )}
    </Card>
  );
}
