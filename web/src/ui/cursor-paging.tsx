import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import type { PageQuery } from "../api/client";
import { param, setParams } from "../state/route";

/** Pages of a list that the server keeps, newest first. A parameter of the address has the cursors that led here. */
export function cursorPaging(name: string, size: number): { query: PageQuery; pager: (next: string | null) => VNode | null } {
  const trail = param(name).split(" ").filter(Boolean);
  const turn = (label: string, icon: VNode, to?: string[]): VNode => (
    <button
      type="button"
      class="button square repeats"
      aria-label={label}
      title={label}
      aria-disabled={!to}
      onClick={() => to && setParams({ [name]: to.join(" ") })}
    >
      {icon}
    </button>
  );
  const pager = (next: string | null): VNode | null =>
    next || trail.length ? (
      <footer>
        <span class="muted">Page {trail.length + 1}</span>
        {turn("Newer", <ChevronLeft />, trail.length ? trail.slice(0, -1) : undefined)}
        {turn("Older", <ChevronRight />, next ? [...trail.filter((cursor) => cursor !== next), next] : undefined)}
      </footer>
    ) : null;
  return { query: { limit: size, cursor: trail.at(-1) }, pager };
}
