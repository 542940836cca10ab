import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { PendingApprovals } from "../approvals/pending";
import { Presence } from "../market/sellers";
import { SellerFigures } from "../orders/reputation";
import type { Market } from "../state/market";
import { ConversationRecord, type Story } from "../state/record";
import { link, param, setParams } from "../state/route";
import { session } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { Avatar, Pending } from "../ui/basics";
import { useTitle } from "../ui/hooks";
import { StandingBadge, standingOf } from "../ui/progress";
import { Controls } from "./controls";
import { Mission } from "./mission";
import { Shop } from "./shop";

const changedHands = "This buyer still has the conversation of its former owner. It starts afresh once you clear that.";

export function Conversation({ market, view, name }: { market: Market; view: Snapshot; name: string }): VNode {
  const record = useMemo(() => new ConversationRecord(market, name), [market, name]);
  useEffect(() => record.watch(), [record]);
  const [agent, story] = [view.agents.get(keyOf(name)), record.story.value ?? undefined];
  const shownName = agent?.name ?? story?.summary.agent ?? name;
  useEntryOf(record.story.value);
  useTitle(shownName, view.agora.title);
  if (record.story.value === undefined) return <Pending fault={record.fault.value} />;
  if (!agent && !story) {
    // An owner is not told whether somebody else has such a buyer.
    const lack = session.value?.owner ? "You have no buyer" : `${view.agora.title} has no agent`;
    return <Pending fault={`${lack} named ${name}.`} />;
  }

  const [summary, flow] = [story?.summary, story?.flow ?? view.agora.flow];
  const unreadable = story ? undefined : (record.fault.value ?? (agent?.transferred ? changedHands : undefined));
  const fault = unreadable ?? agent?.fault;
  const damaged = !story && view.damaged.has(keyOf(name));
  const paused = summary?.status === "paused";
  const buys = (agent ?? summary)?.role === "buyer";
  const held = [...view.approvals.values()].filter((approval) => keyOf(approval.buyer) === keyOf(name));
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <a class="crumb" href={link("agoras", view.agora.id)}>
            {view.agora.title}
          </a>
          <div class="title">
            <Avatar name={shownName} />
            <h1>{shownName}</h1>
            {buys ? <StandingBadge standing={standingOf(summary, damaged)} /> : agent && <Presence seller={agent} />}
            <span class="muted reason">{paused ? "" : summary?.reason || agent?.description}</span>
          </div>
        </div>
        {(buys || damaged) && (
          <Controls
            agora={view.agora.id}
            name={shownName}
            agent={agent}
            summary={summary}
            flow={flow}
            clearable={Boolean(story ?? unreadable)}
            damaged={damaged || unreadable !== undefined}
          />
        )}
      </header>
      {fault && <p class="notice bad cause">{fault}</p>}
      {paused && <p class="notice warn cause">{summary.reason}</p>}
      <PendingApprovals view={view} approvals={held} />
      {agent && <SellerFigures agora={view.agora.id} seller={agent} />}
      {/* The figures of a damaged mission are unknown, which is not to say nought. */}
      {buys && !damaged && <Mission view={view} agent={agent} story={story} flow={flow} />}
      {!buys && <Shop view={view} name={shownName} agent={agent} story={story} />}
    </div>
  );
}

/** The number of an entry in the address means nothing once its mission is gone, whoever has cleared it. */
function useEntryOf(story: Story | null | undefined): void {
  const mission = story === null ? null : story?.summary.mission;
  const last = useRef(mission);
  useEffect(() => {
    const gone = mission === null || (last.current !== undefined && last.current !== mission);
    if (gone && param("entry")) setParams({ entry: "" });
    last.current = mission;
  }, [mission]);
}
