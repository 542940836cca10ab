import { LogOut, Moon, Sun } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { denial, reachable } from "../api/client";
import { DisputeCount } from "../orders/disputes";
import { usesOwners } from "../owners/spending";
import { offersScore } from "../score/use-score";
import type { Market } from "../state/market";
import { link, segments } from "../state/route";
import { mayAdminister, session, signOut } from "../state/session";
import { switchTheme, theme } from "../state/theme";
import { Badge } from "../ui/basics";

export function TopBar({ market }: { market?: Market }): VNode {
  const role = denial.value ? undefined : session.value?.role;
  const themeLabel = theme.value === "dark" ? "Use the light theme" : "Use the dark theme";
  return (
    <header class="top">
      <div class="top-row">
        <a class="brand" href="#/">
          <img src="assets/icon.svg" alt="" width={26} height={26} />
          Agora
        </a>
        {session.value && !denial.value && <Tabs market={market} />}
        <div class="tools">
          {market && <Connection market={market} />}
          {role === "viewer" && <Badge>Read only</Badge>}
          {role === "owner" && (
            <span class="badge plain signed-in" title={`Signed in as ${session.value?.owner}`}>
              {session.value?.owner}
            </span>
          )}
          <button type="button" class="button quiet square" aria-label={themeLabel} title={themeLabel} onClick={switchTheme}>
            {theme.value === "dark" ? <Sun /> : <Moon />}
          </button>
          {role && (
            <button type="button" class="button quiet square" aria-label="Sign out" title="Sign out" onClick={signOut}>
              <LogOut />
            </button>
          )}
        </div>
      </div>
    </header>
  );
}

function Tabs({ market }: { market?: Market }): VNode {
  const [section, , page] = segments.value;
  const list = session.value?.list ?? [];
  const agora = market?.name ?? (list.length === 1 ? list[0]?.id : undefined);
  const waiting = market?.view.value?.approvals.size ?? 0;
  const described = market?.view.value?.agora ?? list.find(({ id }) => id === agora);
  const current = (is: unknown): "page" | undefined => (is ? "page" : undefined);
  const nav = useRef<HTMLElement>(null);
  // On a phone the tabs scroll sideways. This shows the current one, and unlike scrollIntoView leaves the page alone.
  useLayoutEffect(() => {
    const tab = nav.current?.querySelector<HTMLElement>("[aria-current]");
    if (tab) nav.current?.scrollTo(tab.offsetLeft - (nav.current.clientWidth - tab.offsetWidth) / 2, 0);
  }, [section, page, Boolean(market?.view.value)]);
  return (
    <nav ref={nav} aria-label="Views">
      {list.length !== 1 && (
        <a href="#/" aria-current={current(!section)}>
          Agoras
        </a>
      )}
      {agora && (
        <>
          <a
            href={link("agoras", agora)}
            aria-current={current(market && !["approvals", "auctions", "orders", "owners", "score"].includes(page ?? ""))}
          >
            Market
          </a>
          <a href={link("agoras", agora, "approvals")} aria-current={current(market && page === "approvals")}>
            Approvals {waiting > 0 && <span class="count">{waiting}</span>}
          </a>
          {described?.hasAuctions && (
            <a href={link("agoras", agora, "auctions")} aria-current={current(market && page === "auctions")}>
              Auctions
            </a>
          )}
          {described?.hasOrders && (
            <a href={link("agoras", agora, "orders")} aria-current={current(market && page === "orders")}>
              Orders {market && mayAdminister.value && <DisputeCount agora={described.id} />}
            </a>
          )}
          {usesOwners(described, market?.view.value) && (
            <a href={link("agoras", agora, "owners")} aria-current={current(market && page === "owners")}>
              {session.value?.owner ? "Spending" : "Owners"}
            </a>
          )}
          {offersScore(market?.view.value) && (
            <a href={link("agoras", agora, "score")} aria-current={current(page === "score")}>
              Score
            </a>
          )}
        </>
      )}
      <a href={link("api")} aria-current={current(section === "api")}>
        API
      </a>
    </nav>
  );
}

function Connection({ market }: { market: Market }): VNode | null {
  const state = reachable.value ? market.link.value : "offline";
  if (state === "refused") return null;
  return (
    <span class={`connection ${state}`} role="status">
      <span class="dot" />
      {{ live: "Live", offline: "Offline", connecting: "Connecting" }[state]}
    </span>
  );
}
