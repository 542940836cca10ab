import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Approvals } from "../approvals/inbox";
import { ApprovalReview } from "../approvals/review";
import { Auctions } from "../auctions/auctions";
import { Connect } from "../connect/connect";
import { Conversation } from "../conversation/conversation";
import { Overview } from "../market/overview";
import { OrderPage } from "../orders/order";
import { Orders } from "../orders/orders";
import { ExportPage } from "../owners/export";
import { NotYours } from "../owners/not-yours";
import { OwnerPages } from "../owners/owners";
import { PriceListUpload } from "../price-list/upload";
import { ScorePage } from "../score/score";
import type { Market } from "../state/market";
import { segments } from "../state/route";
import { session } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { Pending } from "../ui/basics";
import { Formats, FormatsContext } from "../ui/format";
import { EditBuyer } from "./edit-buyer";
import { NewBuyer } from "./new-buyer";
import { NotFound } from "./not-found";

/** The views below #/agoras/{agora}. */
export function AgoraPages({ market }: { market: Market }): VNode {
  const view = market.view.value;
  const { currency, timezone } = view?.agora ?? {};
  const formats = useMemo(() => new Formats(currency, timezone), [currency, timezone]);
  const own = session.value?.agora;
  if (own && own !== keyOf(market.name)) return <NotYours kind="agora" id={market.name} back="#/" />;
  if (!view) return <Pending fault={market.fault.value} />;
  return <FormatsContext.Provider value={formats}>{pageFor(market, view)}</FormatsContext.Provider>;
}

function pageFor(market: Market, view: Snapshot): VNode {
  const [page, agent] = segments.value.slice(2);
  if (!page) return <Overview view={view} />;
  if (page === "approvals") return agent ? <ApprovalReview key={agent} view={view} id={agent} /> : <Approvals view={view} />;
  if (page === "orders") return agent ? <OrderPage key={agent} view={view} id={agent} /> : <Orders view={view} />;
  if (page === "owners") return <OwnerPages view={view} name={agent} />;
  if (page === "export") return <ExportPage view={view} />;
  if (page === "auctions") return <Auctions view={view} />;
  if (page === "score") return <ScorePage view={view} />;
  if (page === "connect") return <Connect view={view} />;
  if (page === "price-list") return <PriceListUpload view={view} />;
  if (page === "new-buyer") return <NewBuyer view={view} />;
  if (page === "agents" && agent && segments.value[4] === "edit") return <EditBuyer key={agent} view={view} name={agent} />;
  if (page === "agents" && agent) return <Conversation key={agent} market={market} view={view} name={agent} />;
  return <NotFound />;
}
