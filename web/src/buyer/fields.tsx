import type { ComponentChildren, VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import type { Snapshot } from "../state/snapshot";
import { useFormats } from "../ui/format";
import { useMarketTime } from "../ui/hooks";
import type { Fault } from "./check";

/** What a control needs to belong to its field. */
interface Wiring {
  id: string;
  name: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

interface FieldProps {
  name: string;
  label: string;
  hint?: ComponentChildren;
  faults: Fault[];
  children: (wiring: Wiring) => VNode;
}

/** A control with its label, and below it a hint or else what is wrong with it. */
export function Field({ name, label, hint, faults, children }: FieldProps): VNode {
  const [id, fault] = [useId(), faults.find(({ at }) => at === name)];
  return (
    <div class="field" data-place={name}>
      <label for={id}>{label}</label>
      {children({ id, name, "aria-describedby": `${id}-note`, "aria-invalid": Boolean(fault) })}
      <div id={`${id}-note`}>{fault ? <FaultNote message={fault.message} /> : hint && <small>{hint}</small>}</div>
    </div>
  );
}

export function FaultNote({ message }: { message: string }): VNode {
  return (
    <p class="bad small cause" role="alert">
      {message}
    </p>
  );
}

interface TypedProps extends Omit<FieldProps, "children"> {
  value: string;
  required?: boolean;
  change: (value: string) => void;
}

/** A number input would read "7,50" by the browser's locale, so the text goes to the server as it is. */
export function AmountField({ value, required, change, read, hint, ...field }: TypedProps & { read?: string }): VNode {
  const formats = useFormats();
  const note = (
    <>
      {value && read && <b>Read as {formats.money(read)}. </b>}
      {hint}
    </>
  );
  return (
    <Field {...field} hint={note}>
      {(wiring) => (
        <input
          {...wiring}
          value={value}
          required={required}
          inputMode="decimal"
          autocomplete="off"
          onInput={(event) => change(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export function DeadlineField({
  view,
  value,
  required,
  faults,
  change,
}: Omit<TypedProps, "name" | "label"> & { view: Snapshot }): VNode {
  const [formats, now] = [useFormats(), useMarketTime(view)];
  // A time that is half typed is empty, and must not turn the field into one for a day.
  const timed = useRef(false);
  if (value) timed.current = value.includes("T");
  const hint = `${required ? "" : "Optional. "}In this market it is ${formats.day(now)}.`;
  return (
    <Field name="deadline" label="Deadline" hint={hint} faults={faults}>
      {(wiring) => (
        <input
          {...wiring}
          type={timed.current ? "datetime-local" : "date"}
          value={value}
          required={required}
          onInput={(event) => change(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

/** Writes a time for a DeadlineField, in the agora's zone. The end of a day is the day alone. */
export function deadlineText(at: string | undefined, timeZone = "UTC"): string {
  if (!at) return "";
  // Swedish dates are those of ISO 8601.
  const [day = "", clock = ""] = new Date(at).toLocaleString("sv-SE", { timeZone }).split(" ");
  return clock === "23:59:59" ? day : `${day}T${clock.slice(0, 5)}`;
}

interface SubmitProps {
  label: string;
  value: string;
  primary?: boolean;
  inert: boolean;
  children?: ComponentChildren;
}

export function Submit({ label, value, primary, inert, children }: SubmitProps): VNode {
  return (
    <button type="submit" class={primary ? "button primary" : "button"} value={value} aria-disabled={inert}>
      {children} {label}
    </button>
  );
}
