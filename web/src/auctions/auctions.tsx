import { FastForward, Gavel } from "lucide-preact";
import type { VNode } from "preact";
import { api, bodyOf, type PageQuery } from "../api/client";
import { commands } from "../api/commands";
import type { AgoraEvent, Auction } from "../api/types";
import { buyersOf } from "../market/buyers";
import { Periods } from "../score/periods";
import { mayInspect, useScore } from "../score/use-score";
import { type Resource, useResource } from "../state/resource";
import { mayAdminister } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { Card, Empty, Pending } from "../ui/basics";
import { Command } from "../ui/command";
import { cursorPaging } from "../ui/cursor-paging";
import { useTitle } from "../ui/hooks";
import { ClosedAuction } from "./closed";
import { OpenAuction } from "./open";

const openPageSize = 6;
const closedPageSize = 12;

/** A sale may be refused after the close, and the losers get their money back in later turns. */
const changesAuctions = ({ type }: AgoraEvent): boolean => ["auction", "receipt", "approval", "conversation"].includes(type);

function useAuctions(
  agora: string,
  status: "open" | "closed",
  page: PageQuery,
): Resource<{ items: Auction[]; next: string | null }> {
  const params = { path: { agora }, query: { ...page, status, sort: "newest" } } as const;
  return useResource((signal) => bodyOf(api.GET("/v1/agoras/{agora}/auctions", { params, signal })), [agora, page.cursor], {
    refreshOn: changesAuctions,
    keepPrevious: true,
  });
}

export function Auctions({ view }: { view: Snapshot }): VNode {
  const { id: agora, title, period } = view.agora;
  useTitle("Auctions", title);
  const [openPaging, closedPaging] = [cursorPaging("open", openPageSize), cursorPaging("closed", closedPageSize)];
  const [open, closed] = [useAuctions(agora, "open", openPaging.query), useAuctions(agora, "closed", closedPaging.query)];
  if (!open.value || !closed.value) return <Pending fault={open.fault ?? closed.fault} />;
  const all = [...open.value.items, ...closed.value.items];
  const buyers = buyersOf(view);
  const isPaged = Boolean(openPaging.query.cursor ?? closedPaging.query.cursor);
  const firstToClose = open.value.items.toSorted((a, b) => Date.parse(a.closesAt) - Date.parse(b.closesAt));
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>Auctions</h1>
          {period && (
            <p class="muted">
              Period {period.number.toLocaleString()} of {period.count.toLocaleString()}
            </p>
          )}
        </div>
        {mayAdminister.value && buyers.some(({ agent }) => !agent?.remote) && (
          <Command
            label="Run all"
            icon={FastForward}
            look="primary"
            disabled={!buyers.some((buyer) => buyer.runnable)}
            act={() => commands.runAll(agora)}
          />
        )}
      </header>
      {!all.length && !isPaged && (
        <div class="card">
          <Empty icon={Gavel} title="No auction has opened yet">
            One opens when its period begins, or when its seller has registered.
          </Empty>
        </div>
      )}
      {firstToClose.length > 0 && (
        <div class="open-auctions">
          {firstToClose.map((auction) => (
            <OpenAuction key={auction.id} view={view} auction={auction} />
          ))}
        </div>
      )}
      {openPaging.pager(open.value.next)}
      {mayInspect.value && all.some(({ kind }) => kind === "double") && <DoubleAuctionPrices view={view} />}
      {(closed.value.items.length > 0 || closedPaging.query.cursor) && (
        <Card title="Results" note={closed.value.items.length > 1 && "last opened first"}>
          <ol class="results">
            {closed.value.items.map((auction) => (
              <ClosedAuction key={`${auction.id}/${auction.period}`} agora={agora} auction={auction} />
            ))}
          </ol>
          {closedPaging.pager(closed.value.next)}
        </Card>
      )}
    </div>
  );
}

function DoubleAuctionPrices({ view }: { view: Snapshot }): VNode | null {
  const { value, fault } = useScore(view.agora.id);
  if (!value) return fault ? <Pending fault={fault} /> : null;
  return <Periods score={value} />;
}
