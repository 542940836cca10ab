import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { VNode } from "preact";
import { asOfNow } from "../api/client";

/** Why the last command failed. It stays until it is dismissed or another is given. */
export const complaint = signal<string | undefined>();

export function Toast(): VNode | null {
  if (!complaint.value) return null;
  const dismiss = (): void => {
    complaint.value = undefined;
  };
  return (
    <div class="toast" role="alert">
      <span class="cause">{asOfNow(complaint.value)}</span>
      <button type="button" class="button quiet square" aria-label="Dismiss" onClick={dismiss}>
        <X />
      </button>
    </div>
  );
}
