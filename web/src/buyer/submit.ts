import { useEffect, useRef, useState } from "preact/hooks";
import { causeOf } from "../api/client";
import type { Fault } from "./check";

/** Stops a form for the sake of one of its fields. */
export class Objection extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

/** The server places a fault by its line in an agent's file, which whoever fills in the form has never seen. */
function faultOf(error: unknown): Fault {
  if (error instanceof Objection) return error.fault;
  const text = causeOf(error).replace(/^.*?:\d+:\d+: /gm, "");
  const field = /^(?:(?:agent: )?the )?(name|budget|task|deadline)\b/.exec(text)?.[1];
  return { at: field ?? "", message: text.replace(/^(?:name|budget|task|deadline): /, "") };
}

export interface Submission {
  busy: boolean;
  /** Why the last try failed. Its place is empty if it is about no one field. */
  fault?: Fault;
  /** For the form element. */
  handlers: { onSubmit: (event: SubmitEvent) => void; onInput: () => void };
}

/** Sends a form once at a time, and moves the focus to the field that is at fault. */
export function useSubmission(send: (button: string) => Promise<void>): Submission {
  const [busy, setBusy] = useState(false);
  const [fault, setFault] = useState<Fault>();
  const [sending, form] = [useRef(false), useRef<HTMLFormElement | undefined>(undefined)];
  useEffect(() => {
    if (!fault?.at) return;
    const place = form.current?.querySelector(`[data-place="${CSS.escape(fault.at)}"]`);
    const field =
      place?.querySelector<HTMLElement>("[aria-invalid=true]") ??
      place?.querySelector("[name=item], [name]:not([name=quantity])");
    field?.focus();
  }, [fault]);
  const onSubmit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (sending.current) return;
    [sending.current, form.current] = [true, event.target as HTMLFormElement];
    setBusy(true);
    setFault(undefined);
    await send(event.submitter?.getAttribute("value") ?? "").catch((error: unknown) => setFault(faultOf(error)));
    sending.current = false;
    setBusy(false);
  };
  return { busy, fault, handlers: { onSubmit, onInput: () => setFault(undefined) } };
}
