import type { VNode } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { denial } from "./api/client";
import { AgoraPages } from "./pages/agora";
import { Home } from "./pages/home";
import { NotFound } from "./pages/not-found";
import { Outage } from "./pages/outage";
import { SignIn } from "./pages/sign-in";
import { TopBar } from "./pages/top-bar";
import { Reference } from "./reference/reference";
import { Market, MarketContext } from "./state/market";
import { pathname, segments } from "./state/route";
import { session, sessionFault, watchSession } from "./state/session";
import { Pending } from "./ui/basics";
import { complaint, Toast } from "./ui/toast";

export function App(): VNode {
  const [section, name] = segments.value;
  const admitted = session.value !== undefined && !denial.value;
  const watched = admitted && section === "agoras" ? name : undefined;
  const market = useMemo(() => (watched ? new Market(watched) : undefined), [watched]);
  useEffect(() => market?.watch(), [market]);
  useEffect(() => watchSession(() => market?.link.value === "live"), [market]);
  const main = useArrival();
  return (
    <MarketContext.Provider value={market}>
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <TopBar market={market} />
      <Outage market={market} />
      <main ref={main} tabIndex={-1}>
        {denial.value ? <SignIn /> : admitted ? <Page market={market} /> : <Pending fault={sessionFault.value} />}
      </main>
      <Toast />
    </MarketContext.Provider>
  );
}

function Page({ market }: { market?: Market }): VNode {
  const [section] = segments.value;
  const [error, retry] = useErrorBoundary((cause) => reportError(cause));
  useEffect(() => {
    if (error) retry();
  }, [pathname.value]);
  if (error) return <Pending fault={`The dashboard has failed: ${error}`} />;
  if (market) return <AgoraPages key={market.name} market={market} />;
  if (section === "api") return <Reference />;
  return section ? <NotFound /> : <Home />;
}

/** Does on a change of view what a browser does on a new page. */
function useArrival(): { current: HTMLElement | null } {
  const [main, shown] = [useRef<HTMLElement>(null), useRef(pathname.value)];
  useLayoutEffect(() => {
    if (shown.current === pathname.value) return;
    const withinReference = [shown.current, pathname.value].every((path) => /^\/api(\/|$)/.test(path));
    shown.current = pathname.value;
    complaint.value = undefined;
    // The reference is one long page, which scrolls to its topics itself.
    if (withinReference || pathname.value.startsWith("/api/")) return;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [pathname.value]);
  return main;
}
