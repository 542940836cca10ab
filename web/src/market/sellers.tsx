import { Store } from "lucide-preact";
import type { VNode } from "preact";
import type { Agent, Ware } from "../api/types";
import { SellerRecord } from "../orders/reputation";
import { agentLink, param } from "../state/route";
import type { Snapshot } from "../state/snapshot";
import { Avatar, Badge, Card, Empty } from "../ui/basics";
import { oneWay, useFormats, wareName } from "../ui/format";
import { matches, pageOf, Search } from "../ui/paging";

const pageSize = 12;
const waresShown = 5;

export function Sellers({ view }: { view: Snapshot }): VNode {
  const [sellers, sought] = [[...view.agents.values()].filter((agent) => agent.role === "seller"), param("seller")];
  const found = sellers.filter(
    ({ name, catalog }) => matches(name, sought) || catalog?.some((ware) => matches(wareName(ware), sought)),
  );
  const { shown, pager } = pageOf(found, pageSize, "sellers");
  const search = <Search label="Find a seller or an item" name="seller" pageName="sellers" />;
  return (
    <Card title="Sellers" tools={(sellers.length > pageSize || sought) && search}>
      {shown.length ? (
        <ul class="stalls">
          {shown.map((seller) => (
            <Stall key={seller.id} agora={view.agora.id} seller={seller} />
          ))}
        </ul>
      ) : (
        <Empty icon={Store} title={sellers.length ? "No seller matches" : "No sellers yet"} />
      )}
      {pager}
    </Card>
  );
}

function Stall({ agora, seller }: { agora: string; seller: Agent }): VNode {
  const wares = seller.catalog ?? [];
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
      <Catalog wares={wares.slice(0, waresShown)} />
      {wares.length > waresShown && (
        <a class="small" href={agentLink(agora, seller.name)}>
          {wares.length - waresShown + (seller.moreWares ?? 0)} more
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

export function Catalog({ wares }: { wares: Ware[] }): VNode {
  const formats = useFormats();
  return (
    <ul class="wares">
      {wares.map((ware, i) => (
        <li key={i}>
          <span>
            {ware.quantity > 1 && `${ware.quantity} × `}
            {oneWay(ware.item)}
            <small>
              {ware.variant && `${oneWay(ware.variant)} · `}
              <Stock ware={ware} />
            </small>
          </span>
          <span class="amount">{ware.price && formats.money(ware.price)}</span>
        </li>
      ))}
    </ul>
  );
}

function Stock({ ware: { stock, restock } }: { ware: Ware }): VNode {
  const [formats, next] = [useFormats(), restock?.[0]];
  if (stock === undefined) return <span>unlimited</span>;
  return (
    <span class={stock ? "" : "sold-out"}>
      {stock ? `${stock.toLocaleString()} in stock` : "sold out"}
      {next && `, more on ${formats.moment(next.at)}`}
    </span>
  );
}
