import { signal } from "@preact/signals";
import { recall, remember } from "../state/storage";

const key = "agora.token";
/**
 * When any tab last signed out. Each tab has a copy from its own sign-in, so that one which was asleep or discarded
 * at the time also finds that its token is void.
 */
const signOutKey = "agora.signedOut";

let knownSignOut = recall("sessionStorage", key) ? recall("sessionStorage", signOutKey) : recall("localStorage", signOutKey);

export const token = signal(recall("sessionStorage", key) ?? recall("localStorage", key));

/** Keeps a token that the server has taken: for this tab, or for this browser if it is to last. */
export function keepToken(value: string, lasting: boolean): void {
  // The saved token may be another tab's. It goes only if it is the one that this tab has been refused with.
  if (lasting || recall("localStorage", key) === token.value) remember("localStorage", key, lasting ? value : undefined);
  remember("sessionStorage", key, lasting ? undefined : value);
  remember("sessionStorage", signOutKey, knownSignOut);
  token.value = value;
}

/** Forgets the tokens of all tabs. */
export function forgetTokens(): void {
  remember("localStorage", key, undefined);
  remember("localStorage", signOutKey, new Date().toISOString());
  followOtherTabs();
  token.value = undefined;
}

function followOtherTabs(): void {
  const lastSignOut = recall("localStorage", signOutKey);
  const signedOut = lastSignOut !== knownSignOut;
  knownSignOut = lastSignOut;
  if (signedOut) remember("sessionStorage", key, undefined);
  if (signedOut || !token.value) token.value = recall("localStorage", key);
}

followOtherTabs();
addEventListener("storage", followOtherTabs);
addEventListener("pageshow", followOtherTabs);
document.addEventListener("visibilitychange", followOtherTabs);
