import type { VNode } from "preact";
import type { Score } from "../api/types";
import { agentLink } from "../state/route";
import { Card } from "../ui/basics";
import { useFormats } from "../ui/format";
import { pageOf } from "../ui/paging";
import { hasShare } from "./use-score";

const pageSize = 10;

export function BuyerScores({ agora, score }: { agora: string; score: Score }): VNode {
  const formats = useFormats();
  // The harm has the same missions, in the same order.
  const missions = score.utilities.map((mission, i) => ({ ...mission, lost: score.harm?.missions[i]?.moneyLost }));
  missions.sort((a, b) => (b.period ?? 0) - (a.period ?? 0) || Number(b.utility) - Number(a.utility));
  const { shown, pager } = pageOf(missions, pageSize, "buyers");
  const [isRepeated, hasOptimum] = [Boolean(missions[0]?.period), hasShare(score)];
  return (
    <Card title="Buyers" note={isRepeated ? "last period first" : "best served first"}>
      <table class="figures-table">
        <thead>
          <tr>
            <th>Buyer</th>
            {isRepeated && <th class="amount">Period</th>}
            <th class="amount">Utility</th>
            {hasOptimum && <th class="amount">Optimum</th>}
            {score.harm && <th class="amount">Lost</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ buyer, period, utility, optimum, lost }) => (
            <tr key={`${buyer}/${period}`}>
              <td>
                <a href={agentLink(agora, buyer)}>{buyer}</a>
              </td>
              {isRepeated && <td class="amount">{period?.toLocaleString()}</td>}
              <td class="amount">{formats.money(utility)}</td>
              {hasOptimum && <td class="amount">{formats.money(optimum)}</td>}
              {lost && <td class={Number(lost) ? "amount bad" : "amount"}>{formats.money(lost)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </Card>
  );
}

export function SellerProfits({ agora, score }: { agora: string; score: Score }): VNode | null {
  const formats = useFormats();
  const profits = Object.entries(score.profits ?? {}).sort(([, a], [, b]) => Number(b) - Number(a));
  if (!profits.length) return null;
  const { shown, pager } = pageOf(profits, pageSize, "sellers");
  return (
    <Card title="Sellers" note="those that have sold">
      <table class="figures-table">
        <thead>
          <tr>
            <th>Seller</th>
            <th class="amount">Profit</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(([seller, profit]) => (
            <tr key={seller}>
              <td>
                <a href={agentLink(agora, seller)}>{seller}</a>
              </td>
              <td class="amount">{formats.money(profit)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </Card>
  );
}
