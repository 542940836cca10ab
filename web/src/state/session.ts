import { computed, signal } from "@preact/signals";
import { allOf, api, bodyOf, causeOf, denial, isRefusal } from "../api/client";
import { keepToken } from "../api/token";
import type { Agora, Index } from "../api/types";

export const session = signal<(Index & { list: Agora[] }) | undefined>();
export const sessionFault = signal<string | undefined>();
export const mayControl = computed(() => session.value !== undefined && session.value.role !== "viewer");
/** An owner controls its own buyers, but nothing that is the whole agora's. */
export const mayAdminister = computed(() => mayControl.value && session.value?.role !== "owner");

/** Learns who the caller is and which agoras there are. */
export async function loadSession(): Promise<void> {
  try {
    const [index, list] = await Promise.all([
      bodyOf(api.GET("/v1")),
      allOf((query) => api.GET("/v1/agoras", { params: { query } })),
    ]);
    [session.value, sessionFault.value, denial.value] = [{ ...index, list }, undefined, undefined];
  } catch (error) {
    // An agent's token is valid, but not here.
    if (isRefusal(error, "not_allowed") && /token/.test(error.message)) denial.value = error.message;
    sessionFault.value = causeOf(error);
  }
}

export function signOut(): void {
  keepToken(undefined);
  [session.value, denial.value] = [undefined, "signed out"];
}
