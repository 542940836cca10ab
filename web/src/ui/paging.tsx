import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import { param, setParams } from "../state/route";

/** Cuts a list down to the page that the address names in a parameter. */
export function pageOf<T>(all: T[], size: number, name: string): { shown: T[]; pager: VNode | null } {
  const pages = Math.ceil(all.length / size);
  const page = Math.max(1, Math.min(pages, Math.trunc(Number(param(name))) || 1));
  const shown = all.slice((page - 1) * size, page * size);
  const turn = (to: number, label: string, icon: VNode): VNode => {
    const beyond = to < 1 || to > pages;
    const onClick = (): unknown => beyond || setParams({ [name]: to > 1 ? String(to) : "" });
    return (
      <button type="button" class="button square repeats" aria-label={label} aria-disabled={beyond} onClick={onClick}>
        {icon}
      </button>
    );
  };
  const first = (page - 1) * size + 1;
  const pager = (
    <footer>
      <span class="muted">
        {first.toLocaleString()}–{(first + shown.length - 1).toLocaleString()} of {all.length.toLocaleString()}
      </span>
      {turn(page - 1, "Previous page", <ChevronLeft />)}
      {turn(page + 1, "Next page", <ChevronRight />)}
    </footer>
  );
  return { shown, pager: pages > 1 ? pager : null };
}

/** A search field whose text is a parameter of the address. Typing returns to the first page. */
export function Search({ label, name, pageName }: { label: string; name: string; pageName: string }): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={param(name)}
      onInput={(event) => setParams({ [name]: event.currentTarget.value, [pageName]: "" })}
    />
  );
}

export function matches(text: string, sought: string): boolean {
  return text.toLowerCase().includes(sought.trim().toLowerCase());
}
