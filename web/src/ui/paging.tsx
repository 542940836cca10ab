import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import { param, setParams } from "../state/route";

/** The page that the address names in a parameter, from 1. */
export function pageNumber(name: string): number {
  return Math.min(Math.max(1, Math.trunc(Number(param(name))) || 1), 1e9);
}

/** Cuts a list down to the page that the address names in a parameter. */
export function pageOf<T>(all: T[], size: number, name: string): { shown: T[]; pager: VNode | null } {
  const page = Math.min(pageNumber(name), Math.ceil(all.length / size));
  const pager = all.length > size ? <Pager total={all.length} size={size} name={name} /> : null;
  return { shown: all.slice((page - 1) * size, page * size), pager };
}

export function Pager({ total, size, name }: { total: number; size: number; name: string }): VNode | null {
  const pages = Math.ceil(total / size);
  if (pages < 2) return null;
  const page = Math.min(pageNumber(name), pages);
  const turn = (to: number, label: string, icon: VNode): VNode => {
    const beyond = to < 1 || to > pages;
    const onClick = (): unknown => beyond || setParams({ [name]: to > 1 ? String(to) : "" });
    return (
      <button type="button" class="button square repeats" aria-label={label} aria-disabled={beyond} onClick={onClick}>
        {icon}
      </button>
    );
  };
  return (
    <footer>
      <span class="muted">
        {((page - 1) * size + 1).toLocaleString()}–{Math.min(page * size, total).toLocaleString()} of {total.toLocaleString()}
      </span>
      {turn(page - 1, "Previous page", <ChevronLeft />)}
      {turn(page + 1, "Next page", <ChevronRight />)}
    </footer>
  );
}

/** A search field whose text is a parameter of the address. Typing returns to the first page. */
export function Search({ label, name, pageName }: { label: string; name: string; pageName: string }): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      value={param(name)}
      onInput={(event) => setParams({ [name]: event.currentTarget.value, [pageName]: "" })}
    />
  );
}

/** Whether a text holds each word of a search, case and accents aside. */
export function matches(text: string, sought: string): boolean {
  const folded = fold(text);
  return fold(sought)
    .split(/\s+/)
    .every((word) => folded.includes(word));
}

/** The letters that Unicode does not split into a letter and an accent. */
const plainLetters: Record<string, string> = {
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
};

/** Marks outside this block are vowels in other scripts. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replace(/[ß-œ]/g, (letter) => plainLetters[letter] ?? letter);
}
