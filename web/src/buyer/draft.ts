import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { token } from "../api/token";
import { session } from "../state/session";
import { recall, remember } from "../state/storage";

const storageKey = "agora.drafts";

/** What has been typed into each form and not yet saved. It lasts as long as the tab, or until a sign-out. */
const drafts = signal<Record<string, object | undefined>>(recalled());

function recalled(): Record<string, object> {
  try {
    return JSON.parse(recall("sessionStorage", storageKey) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

function keep(all: Record<string, object | undefined>): void {
  const text = JSON.stringify(all);
  remember("sessionStorage", storageKey, text === "{}" ? undefined : text);
  drafts.value = all;
}

let wasSignedIn = Boolean(token.peek());
token.subscribe((value) => {
  if (wasSignedIn && !value) keep({});
  wasSignedIn = Boolean(value);
});

export interface Draft<T> {
  /** The starting values with what was typed over them. It is current also after an await. */
  readonly values: T;
  /** Only what was typed. */
  readonly typed: Partial<T>;
  update: (changes: Partial<T>) => void;
  discard: () => void;
}

/** Returns the draft of the form with a name. Each caller has its own. */
export function useDraft<T extends object>(name: string[], start: T): Draft<T> {
  const key = JSON.stringify([session.value?.caller, ...name]);
  return useMemo(
    () => ({
      get typed(): Partial<T> {
        return drafts.value[key] ?? {};
      },
      get values(): T {
        return { ...start, ...drafts.value[key] };
      },
      update: (changes) => keep({ ...drafts.peek(), [key]: { ...drafts.peek()[key], ...changes } }),
      discard: () => keep({ ...drafts.peek(), [key]: undefined }),
    }),
    [key, start],
  );
}
