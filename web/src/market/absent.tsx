import type { VNode } from "preact";
import { allOf, api } from "../api/client";
import type { Agent } from "../api/types";
import { useResource } from "../state/resource";
import { link } from "../state/route";
import { mayAdminister, mayControl } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { Card } from "../ui/basics";
import { pageOf } from "../ui/paging";

const pageSize = 5;

/** The agents that no other list has: those that no longer fit the configuration, and removed buyers with a file. */
export function Absent({ view }: { view: Snapshot }): VNode | null {
  const agora = view.agora.id;
  const { value: removed = [] } = useResource(
    async (signal) => (mayAdminister.value ? removedBuyers(agora, signal) : []),
    [agora],
    { refreshOn: ({ type }) => type === "agent" },
  );
  // Such an agent has no role. One with a conversation is among the buyers.
  const misconfigured = [...view.agents.values()].filter(({ name, fault }) => fault && !view.summaries.has(keyOf(name)));
  const { shown, pager } = pageOf([...misconfigured, ...removed], pageSize, "absent");
  if (!shown.length) return null;
  return (
    <Card title="Not in the market">
      <ul class="absent">
        {shown.map(({ name, fault }) => (
          <li key={name}>
            <div>
              <strong>{name}</strong>
              <p class={fault ? "bad small cause" : "muted small"}>{fault ?? "Removed, and can be restored from its file."}</p>
            </div>
            {mayControl.value && (
              <a class="button" href={link("agoras", agora, "agents", name, "edit")} aria-label={`Edit ${name}`}>
                Edit
              </a>
            )}
          </li>
        ))}
      </ul>
      {pager}
    </Card>
  );
}

async function removedBuyers(agora: string, signal: AbortSignal): Promise<Agent[]> {
  const agents = await allOf((page) =>
    api.GET("/v1/agoras/{agora}/agents", { params: { path: { agora }, query: { ...page, removed: true } }, signal }),
  );
  return agents.filter(({ role }) => role === "buyer");
}
