import { computed, signal } from "@preact/signals";
import { allOf, api, bodyOf, causeOf, denial, isRefusal, Refusal, reachable } from "../api/client";
import { forgetTokens, keepToken, token } from "../api/token";
import type { Agora, Index } from "../api/types";

const retryMillis = 1000;
const heartbeatMillis = 5000;
const patienceMillis = 15_000;

export const session = signal<(Index & { list: Agora[] }) | undefined>();
export const sessionFault = signal<string | undefined>();
export const mayControl = computed(() => session.value !== undefined && session.value.role !== "viewer");
/** An owner controls its own buyers, but nothing that is the whole agora's. */
export const mayAdminister = computed(() => mayControl.value && session.value?.role !== "owner");

/** Learns who the caller is and which agoras there are. */
export async function loadSession(): Promise<void> {
  const [asker, signal] = [token.peek(), AbortSignal.timeout(patienceMillis)];
  try {
    const [index, list] = await Promise.all([
      bodyOf(api.GET("/v1", { signal })),
      allOf((query) => api.GET("/v1/agoras", { params: { query }, signal })),
    ]);
    if (asker !== token.peek()) return;
    [session.value, sessionFault.value, denial.value] = [{ ...index, list }, undefined, undefined];
  } catch (error) {
    if (asker !== token.peek()) return;
    // An agent's token is valid, but not here.
    if (isRefusal(error, "not_allowed") && /token/.test(error.message)) denial.value = error.message;
    sessionFault.value = causeOf(error);
  }
}

/**
 * Asks again and again until the returned function is called, which is how a page without an event stream
 * notices an outage, and how every page learns of its end.
 */
export function watchSession(isStreaming: () => boolean): () => void {
  let [asked, asking] = [session.peek() ? Date.now() : 0, false];
  const ask = async (): Promise<void> => {
    const troubled = !reachable.peek() || (sessionFault.peek() && !denial.peek());
    const due = !denial.peek() && !isStreaming() && Date.now() - asked >= heartbeatMillis;
    if (asking || (document.hidden && asked) || !(troubled || due)) return;
    [asked, asking] = [Date.now(), true];
    await loadSession();
    asking = false;
  };
  void ask();
  const timer = setInterval(ask, retryMillis);
  return () => clearInterval(timer);
}

/** Tries a token before it takes the place of another. */
export async function signIn(typed: string, lasting: boolean): Promise<void> {
  // A header cannot carry other characters.
  if (!/^[ -~]+$/.test(typed)) throw new Refusal(401, "", "A token has only plain letters, digits and signs. Paste it again.");
  await api.GET("/v1", { headers: { Authorization: `Bearer ${typed}` } });
  const unchanged = typed === token.peek();
  keepToken(typed, lasting);
  if (unchanged) await loadSession();
}

export function signOut(): void {
  forgetTokens();
}

// What one token has seen is not shown under another, whichever tab has made the change.
let signedInWith = token.peek();
token.subscribe((value) => {
  if (value === signedInWith) return;
  signedInWith = value;
  [session.value, sessionFault.value, denial.value] = [undefined, undefined, value ? undefined : "signed out"];
  // A server that needs no token lets the tab back in.
  void loadSession();
});
