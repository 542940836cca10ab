import { WifiOff } from "lucide-preact";
import type { VNode } from "preact";
import { reachable } from "../api/client";
import type { Market } from "../state/market";

/** Stays in view for as long as the server does not answer. */
export function Outage({ market }: { market?: Market }): VNode | null {
  if (reachable.value && market?.link.value !== "offline") return null;
  return (
    <p class="offline" role="alert">
      <WifiOff /> The server cannot be reached, so this may be out of date. Reconnecting…
    </p>
  );
}
