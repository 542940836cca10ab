import { Pause, Play, Users } from "lucide-preact";
import type { VNode } from "preact";
import { commands } from "../api/commands";
import type { Agent, Summary } from "../api/types";
import { ConnectLink } from "../connect/connect";
import { agentLink, param, setParams } from "../state/route";
import type { Snapshot } from "../state/snapshot";
import { Avatar, Card, Empty } from "../ui/basics";
import { Command } from "../ui/command";
import { kindOf, useFormats } from "../ui/format";
import { matches, pageOf, Search } from "../ui/paging";
import { BudgetBar, GoalBar, type Standing, StandingBadge, standingOf, standings } from "../ui/progress";

const pageSize = 10;

/** A buyer that has not begun has no summary, and a removed one has only that. */
export interface Buyer {
  name: string;
  standing: Standing;
  /** Whether the server would take a call to run it. */
  runnable: boolean;
  agent?: Agent;
  summary?: Summary;
}

export function buyersOf({ agents, summaries, damaged }: Snapshot): Buyer[] {
  return [...new Set([...agents.keys(), ...summaries.keys()])].flatMap((key) => {
    const [agent, summary] = [agents.get(key), summaries.get(key)];
    if ((agent ?? summary)?.role !== "buyer") return [];
    const standing = standingOf(summary, damaged.has(key));
    const runnable =
      agent?.remote === false && !agent.fault && !agent.transferred && standing !== "Damaged" && summary?.status !== "finished";
    return [{ name: agent?.name ?? summary?.agent ?? key, standing, runnable, agent, summary }];
  });
}

export function Buyers({ agora, buyers }: { agora: string; buyers: Buyer[] }): VNode {
  const [sought, wanted] = [param("buyer"), param("status")];
  const found = buyers.filter(({ name, standing }) => matches(name, sought) && (!wanted || standing === wanted));
  const { shown, pager } = pageOf(found, pageSize, "buyers");
  const tools = (
    <>
      {(buyers.length > pageSize || sought || wanted) && <Filters />}
      <ConnectLink agora={agora} />
    </>
  );
  return (
    <Card title="Buyers" tools={tools}>
      {shown.length ? (
        <table class="buyers">
          <thead>
            <tr>
              <th>Buyer</th>
              <th>State</th>
              <th>Goals</th>
              <th>Spent</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {shown.map((buyer) => (
              <Row key={buyer.name} agora={agora} {...buyer} />
            ))}
          </tbody>
        </table>
      ) : (
        <Empty icon={Users} title={buyers.length ? "No buyer matches" : "No buyers yet"} />
      )}
      {pager}
    </Card>
  );
}

function Filters(): VNode {
  return (
    <>
      <Search label="Find a buyer" name="buyer" pageName="buyers" />
      <select
        aria-label="Status"
        value={param("status")}
        onChange={(event) => setParams({ status: event.currentTarget.value, buyers: "" })}
      >
        <option value="">Any status</option>
        {Object.keys(standings).map((standing) => (
          <option key={standing}>{standing}</option>
        ))}
      </select>
    </>
  );
}

function Row({ agora, name, standing, runnable, agent, summary }: Buyer & { agora: string }): VNode {
  const details = [
    summary?.state !== standing.toLowerCase() && summary?.state,
    summary?.reason,
    agent?.fault,
    agent?.transferred && "has changed hands, and must be cleared",
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <tr>
      <td>
        <a class="who" href={agentLink(agora, name)}>
          <Avatar name={name} />
          <span>
            <strong>{name}</strong>
            <small>{kindOf(agent)}</small>
          </span>
        </a>
      </td>
      <td title={details}>
        <StandingBadge standing={standing} />
        <small class="clamp">{details}</small>
      </td>
      {standing === "Damaged" ? <Unknown /> : <Progress agent={agent} summary={summary} />}
      <td>
        {runnable && !(summary?.unconfirmed && summary.status !== "paused") && (
          <Command
            {...(summary?.status === "running"
              ? { label: `Pause ${name}`, icon: Pause, act: () => commands.pause(agora, name) }
              : { label: `Run ${name}`, icon: Play, act: () => commands.run(agora, name) })}
            look="square"
          />
        )}
      </td>
    </tr>
  );
}

function Progress({ agent, summary }: { agent?: Agent; summary?: Summary }): VNode {
  const formats = useFormats();
  const budget = summary?.budget ?? agent?.budget;
  const [met, total] = [summary?.goalsMet ?? 0, summary?.goalsTotal ?? agent?.goals?.length ?? 0];
  return (
    <>
      <td>
        {total ? `${met} of ${total}` : "–"} {total > 0 && <span class="muted">met</span>}
        <GoalBar met={met} total={total} />
      </td>
      <td>
        {formats.money(summary?.spent ?? "0")}{" "}
        {budget && budget !== "unlimited" && <span class="muted">of {formats.money(budget)}</span>}
        <BudgetBar {...summary} />
      </td>
    </>
  );
}

/** A damaged conversation may well have spent something. */
function Unknown(): VNode {
  return (
    <>
      <td class="muted">Unknown</td>
      <td class="muted">Unknown</td>
    </>
  );
}
