import { MessagesSquare } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Agent, Flow, Summary } from "../api/types";
import type { Story } from "../state/record";
import type { Snapshot } from "../state/snapshot";
import { Card, Empty, Stat } from "../ui/basics";
import { count, duration, kindOf, useFormats } from "../ui/format";
import { useMarketTime } from "../ui/hooks";
import { BudgetBar, GoalBar } from "../ui/progress";
import { Derived } from "./derived";
import { StateFlow } from "./flow";
import { OffersContext, useOfferReport } from "./offer-report";
import { Offers } from "./offers";
import { Timeline } from "./timeline";

/** What a buyer is after, and how it has gone about it. */
export function Mission({ view, agent, story, flow }: { view: Snapshot; agent?: Agent; story?: Story; flow?: Flow }): VNode {
  const offered = useOfferReport(view, story?.summary);
  const byId = useMemo(() => new Map(offered.value?.offers.map((offer) => [offer.offerId, offer])), [offered.value]);
  return (
    <OffersContext.Provider value={byId}>
      <Figures view={view} agent={agent} summary={story?.summary} />
      <div class="columns aside-first">
        <div>
          {story && <Derived view={view} summary={story.summary} />}
          <Offers goals={story?.summary.goals ?? agent?.goals} offered={offered} begun={Boolean(story)} />
          {story?.entries.length ? (
            <Timeline key={story.summary.mission} story={story} />
          ) : (
            <Card title="Timeline">
              <Empty icon={MessagesSquare} title="Nothing has been said yet">
                {agent?.remote
                  ? "It begins with this buyer's first message."
                  : "A step makes one plan, and a run goes on to the end."}
              </Empty>
            </Card>
          )}
        </div>
        <aside>{flow && <StateFlow flow={flow} story={story} />}</aside>
      </div>
    </OffersContext.Provider>
  );
}

function Figures({ view, agent, summary }: { view: Snapshot; agent?: Agent; summary?: Summary }): VNode {
  const formats = useFormats();
  const { budget, deadline } = summary ?? agent ?? {};
  const [met, total] = [summary?.goalsMet ?? 0, summary?.goalsTotal ?? agent?.goals?.length ?? 0];
  const tokens = summary?.tokens ? `${summary.estimated ? "about " : ""}${count(summary.tokens, "token")}` : undefined;
  const usage = [summary?.model || kindOf(agent), tokens, summary?.cost && `cost ${summary.cost}`];
  const left = Date.parse(deadline ?? "") - useMarketTime(view);
  const remaining = summary?.remaining ?? budget;
  const funds = [
    remaining && (remaining === "unlimited" ? "No limit" : `${formats.money(remaining)} left`),
    summary?.held && `${formats.money(summary.held)} held`,
    Number(summary?.refunded) > 0 && `${formats.money(summary?.refunded ?? "")} refunded`,
  ];
  const sleeping = summary?.wakesAt && `Sleeps until ${formats.moment(summary.wakesAt)}`;
  return (
    <dl class="card stats">
      <Stat label="Goals met" note={<GoalBar met={met} total={total} />}>
        {total ? met : "–"} {total > 0 && <small>of {total}</small>}
      </Stat>
      <Stat
        label="Spent"
        note={
          <>
            <BudgetBar {...summary} />
            <span class="funds">{funds.filter(Boolean).join(" · ")}</span>
          </>
        }
      >
        {formats.money(summary?.spent ?? "0")} {budget && budget !== "unlimited" && <small>of {formats.money(budget)}</small>}
      </Stat>
      <Stat label="Steps" note={usage.filter(Boolean).join(" · ")}>
        {summary?.steps.toLocaleString() ?? 0}
      </Stat>
      <Stat
        label="Deadline"
        note={sleeping || (deadline && (left > 0 ? `In ${duration(left)} of market time` : "It has passed"))}
      >
        {deadline ? formats.moment(deadline) : "None"}
      </Stat>
    </dl>
  );
}
