import type { VNode } from "preact";
import type { PeriodScore, Score } from "../api/types";
import { needsLogScale } from "../market/plot-parts";
import { param, setParams } from "../state/route";
import { Card } from "../ui/basics";
import { oneWay, useFormats } from "../ui/format";
import { pageOf } from "../ui/paging";
import { PeriodPlot } from "./period-plot";
import { oneDecimal, percent } from "./ratios";
import { SupplyAndDemand } from "./supply-and-demand";

const pageSize = 20;
const mostPoints = 2000;

/** Prices by period beside supply and demand, on one scale, as Vernon Smith drew them. */
export function Periods({ score }: { score: Score }): VNode | null {
  const { trades = [], schedules = [], periods = [] } = score;
  const byGoods = Map.groupBy(trades, (trade) => trade.schedule ?? trade.item);
  const goods = byGoods.has(param("item")) ? param("item") : trades[0] && (trades[0].schedule ?? trades[0].item);
  if (!goods) return null;
  const schedule = schedules.find(({ item }) => item === goods);
  const { shown, pager } = pageOf(periods, pageSize, "periods");
  const numbers = new Set(shown.map(({ period }) => period));
  const inView = (byGoods.get(goods) ?? []).filter(({ period }) => numbers.has(period));
  const stride = Math.ceil(inView.length / mostPoints);
  const plotted = inView.filter((_, i) => i % stride === 0);
  // A period's mean price is over all goods.
  const hasMeans = byGoods.size === 1;
  const steps = schedule ? [...schedule.demand, ...schedule.supply] : [];
  const prices = [...plotted, ...steps].map(({ price }) => Number(price));
  const note = [oneWay(goods), "per unit", needsLogScale(prices) && "log scale", stride > 1 && `one trade in ${stride}`];
  const choice = (
    <select aria-label="Item" value={goods} onChange={(event) => setParams({ item: event.currentTarget.value })}>
      {[...byGoods.keys()].sort().map((name) => (
        <option key={name} value={name}>
          {oneWay(name)}
        </option>
      ))}
    </select>
  );
  return (
    <Card
      title={periods.length > 1 ? "Prices by period" : "Prices"}
      note={note.filter(Boolean).join(", ")}
      tools={!hasMeans && choice}
    >
      {prices.length > 0 && (
        <div class="study">
          {schedule && <SupplyAndDemand schedule={schedule} prices={prices} />}
          <PeriodPlot periods={shown} trades={plotted} prices={prices} schedule={schedule} hasMeans={hasMeans} />
        </div>
      )}
      <Legend hasSchedule={Boolean(schedule)} hasMeans={hasMeans} competitive={schedule?.competitivePrice} />
      <Table periods={shown} hasMeans={hasMeans} />
      {pager}
    </Card>
  );
}

function Legend({
  hasSchedule,
  hasMeans,
  competitive,
}: {
  hasSchedule: boolean;
  hasMeans: boolean;
  competitive?: string | null;
}): VNode {
  const formats = useFormats();
  const entries = [
    hasSchedule && ["swatch series-2", "demand"],
    hasSchedule && ["swatch series-3", "supply"],
    competitive && ["swatch dashed", `competitive price, ${formats.unitPrice(competitive)}`],
    ["series-0", "trade"],
    hasMeans && ["swatch series-1", "mean price"],
  ].flatMap((entry) => (entry ? [entry] : []));
  return (
    <ul class="legend">
      {entries.map(([look, label]) => (
        <li key={look}>
          <span class={`mark ${look}`} /> {label}
        </li>
      ))}
    </ul>
  );
}

function Table({ periods, hasMeans }: { periods: PeriodScore[]; hasMeans: boolean }): VNode {
  const formats = useFormats();
  return (
    <table class="figures-table periods">
      <caption>
        {!hasMeans && "These figures cover all goods. "}
        Efficiency is the surplus over the most that is possible. Alpha is how far prices lie from the competitive one, in
        percent.
      </caption>
      <thead>
        <tr>
          <th>Period</th>
          <th class="amount">Trades</th>
          <th class="amount">Mean price</th>
          <th class="amount">Efficiency</th>
          <th class="amount">Alpha</th>
        </tr>
      </thead>
      <tbody>
        {periods.map(({ period, trades, meanPrice, efficiency, alpha }) => (
          <tr key={period}>
            <td>{period.toLocaleString()}</td>
            <td class="amount">{trades.toLocaleString()}</td>
            <td class="amount">{meanPrice ? formats.unitPrice(meanPrice) : "–"}</td>
            <td class="amount">{percent(efficiency)}</td>
            <td class="amount">{oneDecimal(alpha)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
