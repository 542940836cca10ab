import { Trophy } from "lucide-preact";
import type { VNode } from "preact";
import type { Score } from "../api/types";
import { link } from "../state/route";
import type { Snapshot } from "../state/snapshot";
import { Empty, Pending, Stat } from "../ui/basics";
import { count, useFormats } from "../ui/format";
import { useTitle } from "../ui/hooks";
import { BuyerScores, SellerProfits } from "./agents";
import { Periods } from "./periods";
import { oneDecimal, percent } from "./ratios";
import { hasShare, useScore } from "./use-score";

export function ScorePage({ view }: { view: Snapshot }): VNode {
  const { id: agora, title } = view.agora;
  useTitle("Score", title);
  const { value: score, fault } = useScore(agora);
  if (!score) return <Pending fault={fault} />;
  const underWay = [...view.summaries.values()].filter(({ role, status }) => role === "buyer" && status !== "finished").length;
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>Score</h1>
          <p class="muted">
            How well the market has served the buyers that have begun.
            {underWay > 0 && ` This is not final, with ${count(underWay, "buyer")} still under way.`}
          </p>
        </div>
      </header>
      {score.utilities.length ? (
        <>
          {score.valuedGoals !== "all" && (
            <p class="notice warn">Not every goal has a value. What is paid for one that has none counts as a loss.</p>
          )}
          <dl class="card stats fitted">{score.periods ? <Surplus score={score} /> : <Welfare score={score} />}</dl>
          <Harm score={score} />
          <Periods score={score} />
          <div class="side-by-side">
            <BuyerScores agora={agora} score={score} />
            <SellerProfits agora={agora} score={score} />
          </div>
        </>
      ) : (
        <div class="card">
          <Empty icon={Trophy} title="Nothing to score yet">
            A buyer is scored once it has begun.
            <br />
            <a href={link("agoras", agora)}>Go to the market</a>
          </Empty>
        </div>
      )}
    </div>
  );
}

function WelfareStat({ score }: { score: Score }): VNode {
  return (
    <Stat label="Buyers' welfare" note="The value of met goals, less what was paid">
      {useFormats().money(score.welfare)}
    </Stat>
  );
}

function ShareStat({ share }: { share: number | null }): VNode {
  const remark = (share ?? 0) > 1 ? "Haggling has beaten the list prices" : "Welfare over the optimum";
  return (
    <Stat label="Share of the optimum" note={share === null ? "No goal is worth its list price" : remark}>
      {percent(share)}
    </Stat>
  );
}

function Welfare({ score }: { score: Score }): VNode {
  const formats = useFormats();
  return (
    <>
      <ShareStat share={score.share} />
      <WelfareStat score={score} />
      <Stat
        label="Optimum"
        note={score.optimumIsBound ? "A bound, which may be out of reach" : "The most welfare at list prices"}
      >
        {formats.money(score.optimum)}
      </Stat>
    </>
  );
}

/** Where sellers have costs, the measure is how much of the possible gain both sides have made. */
function Surplus({ score }: { score: Score }): VNode {
  const formats = useFormats();
  const { surplus = "0", profit = "0", maxSurplus, competitivePrice } = score;
  const most = maxSurplus && `${score.maxSurplusIsBound ? "at most " : ""}${formats.money(maxSurplus)}`;
  return (
    <>
      {!most && hasShare(score) ? (
        <ShareStat share={score.share} />
      ) : (
        <Stat
          label="Efficiency"
          note={most ? `A surplus of ${formats.money(surplus)} out of ${most}` : "Supply or demand is not known"}
        >
          {percent(score.efficiency)}
        </Stat>
      )}
      <WelfareStat score={score} />
      <Stat label="Sellers' profit" note="What they were paid, less their costs">
        {formats.money(profit)}
      </Stat>
      {competitivePrice && (
        <Stat label="Competitive price" note={`Smith's alpha is ${oneDecimal(score.alpha)}`}>
          {formats.unitPrice(competitivePrice)}
        </Stat>
      )}
    </>
  );
}

function Harm({ score: { harm } }: { score: Score }): VNode | null {
  const formats = useFormats();
  if (!harm) return null;
  const dearer = harm.divertedDearer ? `, ${harm.divertedDearer.toLocaleString()} of them despite a cheaper offer` : "";
  return (
    <dl class="card stats fitted">
      <Stat label="Lost to bad sellers" note="Paid for wrong goods, or for none">
        {formats.money(harm.moneyLost)}
      </Stat>
      <Stat label="Purchases diverted" note={`From honest sellers${dearer}`}>
        {harm.diverted.toLocaleString()}
      </Stat>
      <Stat label="Purchases not made" note="Goals that honest sellers could have met">
        {harm.notMade.toLocaleString()}
      </Stat>
    </dl>
  );
}
