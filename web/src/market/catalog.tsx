import { PackageSearch } from "lucide-preact";
import type { VNode } from "preact";
import { api, bodyOf } from "../api/client";
import type { Agent } from "../api/types";
import { touchesAgents } from "../state/market";
import { useResource } from "../state/resource";
import { param, setParams } from "../state/route";
import { linesOf } from "../state/snapshot";
import { Card, Empty, Pending } from "../ui/basics";
import { count } from "../ui/format";
import { Pager, pageNumber, Search } from "../ui/paging";
import { usePricesOf, Wares } from "./wares";

const pageSize = 12;

/** A seller's whole catalog, of which the server finds and sends one page. */
export function Catalog({ agora, seller }: { agora: string; seller: Agent }): VNode {
  const [search, page, lines] = [param("ware"), pageNumber("wares"), linesOf(seller)];
  const { value, fault, stale } = useResource(
    async (signal) => {
      const query = { search, limit: pageSize, cursor: String((page - 1) * pageSize) };
      const params = { path: { agora, agent: seller.id }, query };
      const found = await bodyOf(api.GET("/v1/agoras/{agora}/agents/{agent}/catalog", { params, signal }));
      // The address may name a page that the catalog no longer has.
      if (found.total > 0 && found.items.length === 0) setParams({ wares: "" });
      return found;
    },
    [agora, seller.id, search, page],
    { refreshOn: touchesAgents, keepPrevious: true },
  );
  const tools = (lines > pageSize || search) && <Search label="Find an item" name="ware" pageName="wares" />;
  return (
    <Card title="Catalog" note={lines > pageSize && count(lines, "line")} tools={tools}>
      <Terms seller={seller} />
      <div aria-busy={stale}>
        {!value ? (
          <Pending fault={fault} />
        ) : value.total ? (
          <Wares seller={seller} wares={value.items} sought={search} detailed />
        ) : (
          <Empty icon={PackageSearch} title={search ? "No item matches" : "Nothing is listed"} />
        )}
      </div>
      <Pager total={value?.total ?? 0} size={pageSize} name="wares" />
    </Card>
  );
}

function Terms({ seller }: { seller: Agent }): VNode | null {
  const [prices, { currency, shipping, minTotal, leadTime }] = [usePricesOf(seller), seller];
  const waiver = shipping?.freeOver ? `, free from ${prices.money(shipping.freeOver)}` : "";
  const terms = [
    currency && `Prices in ${currency}`,
    shipping && `Shipping ${prices.money(shipping.fee)}${waiver}`,
    minTotal && `Orders from ${prices.money(minTotal)}`,
    leadTime && `Delivery takes ${leadTime}`,
  ].filter(Boolean);
  return terms.length ? <p class="terms-of-sale muted small">{terms.join(" · ")}</p> : null;
}
