import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { causeOf } from "../api/client";
import { mayControl } from "../state/session";
import { complaint } from "./toast";

interface Question {
  title: string;
  consequence: string;
}

interface CommandProps {
  label: string;
  icon: LucideIcon;
  /** Classes of the button. With "square" the label is only spoken and shown as a tip. */
  look?: string;
  hint?: string;
  disabled?: boolean;
  /** Asked before anything is done. */
  confirm?: Question;
  act: () => Promise<unknown>;
}

/** A button that changes something on the server. A viewer does not see it. */
export function Command({ label, icon: Icon, look = "", hint, disabled, confirm, act }: CommandProps): VNode | null {
  const [phase, setPhase] = useState<"ready" | "asking" | "busy">("ready");
  // The phase changes only with the next drawing, which a quick second press does not wait for.
  const working = useRef(false);
  if (!mayControl.value) return null;
  const square = look.includes("square");
  const perform = async (): Promise<void> => {
    if (working.current) return;
    working.current = true;
    setPhase("busy");
    complaint.value = undefined;
    await act().catch((error: unknown) => {
      complaint.value = causeOf(error);
    });
    working.current = false;
    setPhase("ready");
  };
  // A button with the disabled attribute would drop the keyboard's focus.
  const inert = disabled || phase === "busy";
  return (
    <>
      <button
        type="button"
        class={`button ${look}`}
        title={square ? label : hint}
        aria-label={square ? label : undefined}
        aria-disabled={inert}
        onClick={() => inert || (confirm ? setPhase("asking") : perform())}
      >
        {phase === "busy" ? <LoaderCircle class="spin" /> : <Icon />}
        {!square && label}
      </button>
      {confirm && phase === "asking" && (
        <Confirmation {...confirm} label={label} answer={(yes) => (yes ? perform() : setPhase("ready"))} />
      )}
    </>
  );
}

function Confirmation({
  title,
  consequence,
  label,
  answer,
}: Question & { label: string; answer: (yes: boolean) => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={() => answer(dialog.current?.returnValue === "yes")}>
      <h2>{title}</h2>
      <p class="muted">{consequence}</p>
      <div class="tools">
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button type="button" class="button danger" onClick={() => dialog.current?.close("yes")}>
          {label}
        </button>
      </div>
    </dialog>
  );
}
