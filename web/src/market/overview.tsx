import { FastForward, Plus, RotateCcw } from "lucide-preact";
import type { VNode } from "preact";
import { commands } from "../api/commands";
import { ExportLink } from "../owners/export";
import { link } from "../state/route";
import { mayAdminister, mayControl, session } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { Stat } from "../ui/basics";
import { Command } from "../ui/command";
import { useFormats } from "../ui/format";
import { useMarketTime, useTitle } from "../ui/hooks";
import type { Standing } from "../ui/progress";
import { Absent } from "./absent";
import { type Buyer, Buyers, buyersOf } from "./buyers";
import { Invitation } from "./invitation";
import { Prices } from "./prices";
import { Sellers } from "./sellers";
import { Trades, turnoverNote } from "./trades";

const resetQuestion = {
  title: "Reset this agora?",
  consequence: "All conversations and receipts are deleted, and stock and clock go back to the start. The agents stay.",
};

export function Overview({ view }: { view: Snapshot }): VNode {
  const { agora } = view;
  useTitle(agora.title);
  const buyers = buyersOf(view);
  const runnable = buyers.filter((buyer) => buyer.runnable);
  const first = view.summaries.size === 0 ? runnable[0]?.agent : undefined;
  return (
    <div class="page">
      <header class="page-head">
        <h1>{agora.title}</h1>
        <div class="tools">
          {mayAdminister.value && agora.clock?.simulated && (
            <Command label="Reset" icon={RotateCcw} confirm={resetQuestion} act={() => commands.reset(agora.id)} />
          )}
          {mayControl.value && (
            <a class="button" href={link("agoras", agora.id, "new-buyer")}>
              <Plus /> New buyer
            </a>
          )}
          {mayAdminister.value && buyers.length > 1 && (
            <Command
              label="Run all"
              icon={FastForward}
              look="primary"
              disabled={!runnable.length}
              act={() => commands.runAll(agora.id)}
            />
          )}
        </div>
      </header>
      {first && <Invitation agora={agora} buyer={first} />}
      <Figures view={view} buyers={buyers} />
      <div class="columns">
        <div>
          <Buyers agora={agora.id} buyers={buyers} />
          <Absent view={view} />
          <Prices prices={view.prices} begun={view.summaries.size > 0} />
        </div>
        <Trades agora={agora.id} title="Trades" activity={view} tools={view.sales > 0 && <ExportLink agora={agora.id} />} />
      </div>
      <Sellers view={view} />
    </div>
  );
}

function Figures({ view, buyers }: { view: Snapshot; buyers: Buyer[] }): VNode {
  const formats = useFormats();
  const tally = (...kinds: Standing[]): number => buyers.filter(({ standing }) => kinds.includes(standing)).length;
  const rest = {
    "under way": tally("Idle", "Running", "Waiting"),
    paused: tally("Paused"),
    failed: tally("Failure"),
    damaged: tally("Damaged"),
    "not started": tally("Not started"),
  };
  const others = Object.entries(rest).flatMap(([label, n]) => (n ? [`${n.toLocaleString()} ${label}`] : []));
  const waiting = view.approvals.size;
  return (
    <dl class="card stats">
      <Clock view={view} />
      <Stat label="Buyers who succeeded" note={others.join(", ") || (buyers.length ? "All done" : "")}>
        {tally("Success").toLocaleString()} <small>of {buyers.length.toLocaleString()}</small>
      </Stat>
      <Stat label={session.value?.owner ? "Spent in all" : "Turnover"} note={turnoverNote(view, formats)}>
        {formats.money(view.turnover)}
      </Stat>
      <Stat
        label="Awaiting approval"
        note={waiting ? <a href={link("agoras", view.agora.id, "approvals")}>Open the inbox</a> : "Nothing to decide"}
      >
        {waiting.toLocaleString()}
      </Stat>
    </dl>
  );
}

function Clock({ view }: { view: Snapshot }): VNode {
  const [formats, now] = [useFormats(), useMarketTime(view)];
  const { clock, timezone } = view.agora;
  return (
    <Stat label={clock?.simulated ? "Simulated time" : "Market time"} note={formats.day(now)}>
      {formats.clock(now)} <small>{timezone}</small>
    </Stat>
  );
}
