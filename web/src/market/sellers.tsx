import { Store } from "lucide-preact";
import type { VNode } from "preact";
import type { Agent } from "../api/types";
import { SellerRecord } from "../orders/reputation";
import { UploadLink } from "../price-list/upload";
import { touchesAgents } from "../state/market";
import { useResource } from "../state/resource";
import { agentLink, param } from "../state/route";
import { keyOf, linesOf, loadAgents, type Snapshot } from "../state/snapshot";
import { Avatar, Badge, Card, Empty, Pending } from "../ui/basics";
import { pageOf, Search } from "../ui/paging";
import { Wares } from "./wares";

const pageSize = 12;

function sellersAmong(agents: Map<string, Agent>): Agent[] {
  return [...agents.values()].filter((agent) => agent.role === "seller");
}

export function Sellers({ view }: { view: Snapshot }): VNode {
  const [agora, sellers, sought] = [view.agora.id, sellersAmong(view.agents), param("seller").trim()];
  const search = useResource(
    async (signal) => (sought ? sellersAmong(await loadAgents(agora, signal, sought)) : undefined),
    [agora, sought],
    { refreshOn: (event) => Boolean(sought) && touchesAgents(event), keepPrevious: true },
  );
  // Until the first answer to a search, all stay where they are.
  const { shown, pager } = pageOf((sought ? search.value : undefined) ?? sellers, pageSize, "sellers");
  const hidesSome = sellers.length > pageSize || sellers.some((seller) => seller.moreWares);
  const tools = (
    <>
      {(hidesSome || param("seller")) && <Search label="Find a seller or an item" name="seller" pageName="sellers" />}
      <UploadLink agora={agora} />
    </>
  );
  return (
    <Card title="Sellers" tools={tools}>
      {search.fault ? (
        <Pending fault={search.fault} />
      ) : shown.length ? (
        <ul class="stalls" aria-busy={Boolean(sought) && (search.stale || !search.value)}>
          {shown.map((seller) => {
            const isNarrowed = linesOf(seller) < linesOf(view.agents.get(keyOf(seller.name)) ?? seller);
            return <Stall key={seller.id} agora={agora} seller={seller} sought={isNarrowed ? sought : ""} />;
          })}
        </ul>
      ) : (
        <Empty icon={Store} title={sellers.length ? "No seller matches" : "No sellers yet"} />
      )}
      {!search.fault && pager}
    </Card>
  );
}

/** With something sought, its catalog has only the wares that were found. */
function Stall({ agora, seller, sought }: { agora: string; seller: Agent; sought: string }): VNode {
  const rest = agentLink(agora, seller.name) + (sought && `?${new URLSearchParams({ ware: sought })}`);
  return (
    <li>
      <header>
        <a class="who" href={agentLink(agora, seller.name)}>
          <Avatar name={seller.name} />
          <strong>{seller.name}</strong>
        </a>
        <Presence seller={seller} />
      </header>
      {seller.description && <p class="muted small clamp">{seller.description}</p>}
      {seller.fault && <p class="notice bad cause">{seller.fault}</p>}
      <SellerRecord seller={seller} />
      <Wares seller={seller} wares={seller.catalog ?? []} sought={sought} />
      {seller.moreWares && (
        <a class="small more" href={rest}>
          {seller.moreWares.toLocaleString()} more{sought && " found"}
        </a>
      )}
    </li>
  );
}

export function Presence({ seller }: { seller: Agent }): VNode {
  if (seller.remote && seller.online === false) return <Badge tone="bad">Offline</Badge>;
  if (!seller.listed) return <Badge tone="warn">Not listed</Badge>;
  if (!seller.remote) return <Badge>Hosted</Badge>;
  return seller.online ? <Badge tone="good">Online</Badge> : <Badge>Remote</Badge>;
}
