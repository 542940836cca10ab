import { Plug } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Agent } from "../api/types";
import { agentLink, link, param, setParams } from "../state/route";
import { mayAdminister, mayControl, session } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { Badge, Card, Pending } from "../ui/basics";
import { useTitle } from "../ui/hooks";
import { NewRemoteAgent } from "./new-agent";
import { AgentToken } from "./token";
import { Transports } from "./transports";

/** Stands in a snippet until a token is created. */
const placeholder = "YOUR_TOKEN";

export function ConnectLink({ agora }: { agora: string }): VNode | null {
  if (!mayControl.value) return null;
  return (
    <a class="button quiet" href={link("agoras", agora, "connect")}>
      <Plug /> Connect an agent
    </a>
  );
}

export function Connect({ view }: { view: Snapshot }): VNode {
  const { id: agora, title } = view.agora;
  useTitle("Connect an agent", title);
  // By agent. They are kept nowhere else, so they are gone with this page.
  const [tokens, setTokens] = useState<ReadonlyMap<string, string | undefined>>(new Map());
  const [added, setAdded] = useState<Agent>();
  if (!mayControl.value) return <Pending fault="A viewer's token cannot connect an agent." />;
  const remote = [...view.agents.values()].filter(({ remote, role }) => remote && (mayAdminister.value || role === "buyer"));
  const agent = remote.find(({ id }) => id === param("agent"));
  const created = agent && tokens.get(agent.id);
  return (
    <div class="page narrow connect">
      <header class="page-head">
        <div>
          <a class="crumb" href={link("agoras", agora)}>
            {title}
          </a>
          <h1>Connect an agent</h1>
          <p class="muted">Let a program or an assistant of your own trade here. The market still enforces its budget.</p>
        </div>
      </header>
      <Card title="1. The agent">
        <div class="form">
          {remote.length > 0 && (
            <label>
              Remote agent
              <select name="agent" value={agent?.id ?? ""} onChange={(event) => setParams({ agent: event.currentTarget.value })}>
                <option value="">Add a new one</option>
                {remote.map(({ id, name, role }) => (
                  <option key={id} value={id}>
                    {name} ({role})
                  </option>
                ))}
              </select>
            </label>
          )}
          {agent ? <Contact view={view} agent={agent} /> : <NewRemoteAgent view={view} onAdded={setAdded} />}
          {added?.id === agent?.id &&
            added?.warnings?.map((warning) => (
              <p key={warning} class="notice warn cause">
                {warning}
              </p>
            ))}
        </div>
      </Card>
      {agent && (
        <>
          <AgentToken
            key={agent.id}
            agora={agora}
            agent={agent}
            token={created}
            keep={(token) => setTokens((kept) => new Map(kept).set(agent.id, token))}
          />
          <Transports target={{ agora, agent, token: session.value?.role && (created ?? placeholder) }} />
        </>
      )}
    </div>
  );
}

function Contact({ view, agent }: { view: Snapshot; agent: Agent }): VNode {
  const hasSpoken = agent.role === "buyer" ? view.summaries.has(keyOf(agent.name)) : agent.listed;
  const news = agent.role === "buyer" ? "has begun its mission" : "has registered";
  return (
    <p role="status">
      <Badge tone={hasSpoken ? "good" : "plain"}>{hasSpoken ? "Heard from" : "Waiting"}</Badge>{" "}
      <a href={agentLink(view.agora.id, agent.name)}>{agent.name}</a> {hasSpoken ? news : "has yet to send its first message"}.
    </p>
  );
}
