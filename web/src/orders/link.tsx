import type { ComponentChildren, VNode } from "preact";
import { useContext } from "preact/hooks";
import { MarketContext } from "../state/market";
import { link } from "../state/route";

/** The address of a receipt's order, unless sales are instant. */
function useOrderAddress(id?: string): string | undefined {
  // It peeks, or every receipt on the page would be drawn again with every event.
  const agora = useContext(MarketContext)?.view.peek()?.agora;
  return id && agora?.hasOrders ? link("agoras", agora.id, "orders", id) : undefined;
}

/** Makes a receipt's text a link, if it has an order. */
export function OrderLink({ id, children = id }: { id?: string; children?: ComponentChildren }): VNode {
  const address = useOrderAddress(id);
  return address ? (
    <a href={address} title={`Order ${id}`}>
      {children}
    </a>
  ) : (
    <span>{children}</span>
  );
}

/** Follows a message about a receipt, if that has an order. */
export function ToOrder({ id }: { id?: string }): VNode | null {
  const address = useOrderAddress(id);
  return address ? (
    <a class="order-link small" href={address}>
      Order {id}
    </a>
  ) : null;
}
