import { KeyRound, ShieldOff } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, bodyOf } from "../api/client";
import type { Agent } from "../api/types";
import { session } from "../state/session";
import { Card } from "../ui/basics";
import { Command } from "../ui/command";
import { Snippet } from "../ui/snippet";

const tokens = "/v1/agoras/{agora}/agents/{agent}/tokens";

interface Props {
  agora: string;
  agent: Agent;
  /** The one that this page has created. */
  token?: string;
  keep: (token?: string) => void;
}

export function AgentToken({ agora, agent, token, keep }: Props): VNode {
  const [revoked, setRevoked] = useState(false);
  const params = { path: { agora, agent: agent.id } };
  const create = async (): Promise<void> => keep((await bodyOf(api.POST(tokens, { params }))).token);
  const revoke = async (): Promise<void> => {
    await api.DELETE(tokens, { params });
    keep(undefined);
    setRevoked(true);
  };
  if (!session.value?.role) return <NoTokenNeeded />;
  const question = {
    title: `Revoke all tokens of ${agent.name}?`,
    consequence: "Any program that uses one is cut off at once.",
  };
  const advice = revoked
    ? `All tokens of ${agent.name} are revoked.`
    : `A token lets a program act as ${agent.name}, and do nothing else. If you have one, put it in place of YOUR_TOKEN.`;
  return (
    <Card title="2. Its token">
      <div class="card-body">
        <p class={token ? "notice warn" : "muted"} role="status">
          {token
            ? "Copy this token now, or one of the snippets that hold it. It is not shown again once you leave this page."
            : advice}
        </p>
        {token && <Snippet text={token} name="the token" />}
        <div class="tools">
          <Command
            label={token ? "Create another" : "Create a token"}
            icon={KeyRound}
            look={token ? "" : "primary"}
            act={create}
          />
          <Command label="Revoke all" icon={ShieldOff} look="quiet" confirm={question} act={revoke} />
        </div>
      </div>
    </Card>
  );
}

/** The first token closes a server, so one that is created here would lock out whoever uses this page. */
function NoTokenNeeded(): VNode {
  return (
    <Card title="2. No token is needed">
      <div class="card-body">
        <p class="muted">
          This server is open, and takes only programs on its own machine. To let in others, first run{" "}
          <code>agora-server token create --role admin</code> there. From then on, everyone needs a token, also for this page.
        </p>
      </div>
    </Card>
  );
}
