import { ArrowRight } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { allOf, api, bodyOf } from "../api/client";
import type { Agora } from "../api/types";
import { Invitation } from "../market/invitation";
import { useResource } from "../state/resource";
import { link, redirect } from "../state/route";
import { loadSession, session } from "../state/session";
import { Avatar, Badge, Pending } from "../ui/basics";
import { count, Formats, FormatsContext } from "../ui/format";
import { useTitle } from "../ui/hooks";

export function Home(): VNode {
  useTitle();
  const agoras = session.value?.list ?? [];
  const only = agoras.length === 1 && !agoras[0]?.fault ? agoras[0]?.id : undefined;
  useEffect(() => {
    if (only) redirect(session.value?.owner ? link("agoras", only, "owners") : link("agoras", only));
    else void loadSession();
  }, [only]);
  if (only) return <Pending />;
  const example = agoras.find((agora) => agora.id === "heraklion" && !agora.fault);
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>Agoras</h1>
          <p class="muted">Marketplaces where agents ask, haggle and buy. A model proposes, and code decides.</p>
        </div>
      </header>
      {example && <FirstRun agora={example} />}
      <ul class="agoras">
        {agoras
          .toSorted((a, b) => Number(Boolean(a.fault)) - Number(Boolean(b.fault)))
          .map((agora) => (
            <li key={agora.id}>{agora.fault ? <Broken agora={agora} /> : <Served agora={agora} />}</li>
          ))}
      </ul>
    </div>
  );
}

/** Offers the example's buyer for as long as nobody there has begun. */
function FirstRun({ agora }: { agora: Agora }): VNode | null {
  const { value: xenos } = useResource(
    async (signal) => {
      const path = { agora: agora.id, agent: "Xenos" };
      const [agent, begun] = await Promise.all([
        bodyOf(api.GET("/v1/agoras/{agora}/agents/{agent}", { params: { path }, signal })),
        bodyOf(api.GET("/v1/agoras/{agora}/conversations", { params: { path, query: { limit: 1 } }, signal })),
      ]);
      return begun.items.length || agent.role !== "buyer" || agent.remote ? null : agent;
    },
    [agora.id, agora.lastEvent],
    { keepPrevious: true },
  );
  if (!xenos) return null;
  return (
    <FormatsContext.Provider value={new Formats(agora.currency, agora.timezone)}>
      <Invitation agora={agora} buyer={xenos} />
    </FormatsContext.Provider>
  );
}

function Served({ agora }: { agora: Agora }): VNode {
  const [formats, now] = [new Formats(agora.currency, agora.timezone), agora.clock?.now];
  return (
    <a class="card" href={link("agoras", agora.id)}>
      <h2>
        {agora.title ?? agora.name} <ArrowRight />
      </h2>
      <p class="muted">{now && `${formats.day(now)}, ${formats.clock(now)} · ${agora.timezone}`}</p>
      <p class="tags">
        <Badge>{agora.currency}</Badge>
        <Badge>{agora.clock?.simulated ? "Simulated clock" : "Real time"}</Badge>
      </p>
      <Crowd agora={agora} />
    </a>
  );
}

function Crowd({ agora: { id, lastEvent } }: { agora: Agora }): VNode {
  const { value: agents } = useResource(
    (signal) =>
      allOf((page) =>
        api.GET("/v1/agoras/{agora}/agents", { params: { path: { agora: id }, query: { ...page, wares: 0 } }, signal }),
      ),
    [id, lastEvent],
    { keepPrevious: true },
  );
  const buyers = agents?.filter((agent) => agent.role === "buyer").length ?? 0;
  return (
    <p class="crowd">
      {agents?.slice(0, 6).map(({ name }) => (
        <Avatar key={name} name={name} />
      ))}
      {agents && (
        <small>
          {count(buyers, "buyer")}, {count(agents.length - buyers, "seller")}
        </small>
      )}
    </p>
  );
}

function Broken({ agora }: { agora: Agora }): VNode {
  return (
    <div class="card">
      <h2>
        {agora.name} <Badge tone="bad">Not served</Badge>
      </h2>
      <pre class="cause">{agora.fault}</pre>
    </div>
  );
}
