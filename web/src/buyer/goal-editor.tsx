import { Plus, X } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { GoalAdvice } from "../api/buyers";
import type { Snapshot } from "../state/snapshot";
import { type Formats, oneWay, useFormats, wareName } from "../ui/format";
import type { Fault, Findings } from "./check";
import { useCompletions } from "./completions";
import { FaultNote } from "./fields";
import { type Row, rowOf, withAlternative, withParts } from "./rows";

const partNames: Record<string, string> = { item: "Item", quantity: "Quantity", amount: "Quantity", maxPrice: "Price limit" };

/** What all rows of an editor share. */
interface Editing {
  faults: Fault[];
  findings: Findings;
  /** The id of the list of names on sale. */
  completions: string;
  complete: (text: string) => void;
  /** Moves the focus to a row once it is drawn. */
  focus: (row: Row | undefined) => void;
}

interface GoalEditorProps extends Pick<Editing, "faults" | "findings"> {
  view: Snapshot;
  rows: Row[];
  change: (rows: Row[]) => void;
}

export function GoalEditor({ view, rows, faults, findings, change }: GoalEditorProps): VNode {
  const [completions, fieldset, wanted] = [useId(), useRef<HTMLFieldSetElement>(null), useRef<string | undefined>(undefined)];
  const [begun, complete] = useState<string>();
  const fitting = useCompletions(view.agora.id, begun);
  useLayoutEffect(() => {
    if (wanted.current === undefined) return;
    const row = fieldset.current?.querySelector(`[data-place="${wanted.current}"]`) ?? fieldset.current;
    row?.querySelector<HTMLElement>("[name=item]")?.focus();
    wanted.current = undefined;
  }, [rows]);
  const focus = (row: Row | undefined): void => {
    wanted.current = row?.key ?? "";
  };
  const editing = { faults, findings, completions, complete, focus };
  const fault = faults.find(({ at }) => at === "goals");
  return (
    <fieldset class="goal-editor" data-place="goals" ref={fieldset}>
      <legend>Goals</legend>
      <Rows rows={rows} editing={editing} more="Another goal" change={(next) => change(next.length ? next : [rowOf()])} />
      {fault && <FaultNote message={fault.message} />}
      <datalist id={completions}>
        {fitting.map((item) => (
          <option key={item} value={item} />
        ))}
      </datalist>
    </fieldset>
  );
}

interface RowsProps {
  rows: Row[];
  editing: Editing;
  /** The label of the button that adds a row. */
  more: string;
  nested?: boolean;
  change: (rows: Row[]) => void;
}

function Rows({ rows, editing, more, nested, change }: RowsProps): VNode {
  const add = (): void => {
    const row = rowOf();
    editing.focus(row);
    change([...rows, row]);
  };
  const remove = (i: number): void => {
    editing.focus(rows[i + 1] ?? rows[i - 1]);
    change(rows.toSpliced(i, 1));
  };
  return (
    <>
      {rows.map((row, i) => (
        <GoalRow
          key={row.key}
          row={row}
          editing={editing}
          nested={nested}
          change={(next) => change(rows.with(i, next))}
          remove={() => remove(i)}
        />
      ))}
      <button type="button" class="button quiet" onClick={add}>
        <Plus /> {more}
      </button>
    </>
  );
}

interface GoalRowProps {
  row: Row;
  editing: Editing;
  nested?: boolean;
  change: (row: Row) => void;
  remove: () => void;
}

function GoalRow({ row, editing, nested, change, remove }: GoalRowProps): VNode {
  const [notes, formats] = [useId(), useFormats()];
  const [faults, advice] = [editing.faults.filter(({ at }) => at === row.key), editing.findings.advice.get(row.key)];
  const limit = row.maxPrice && editing.findings.limits.get(row.key);
  const input = (name: "quantity" | "item" | "variant" | "maxPrice", label: string, more: object): VNode => (
    <input
      name={name}
      aria-label={label}
      aria-describedby={notes}
      aria-invalid={faults.some(({ part }) => (part === "amount" ? "quantity" : part) === name)}
      autocomplete="off"
      value={row[name]}
      onInput={({ currentTarget: { value } }) => {
        if (name === "item") editing.complete(value);
        change({ ...row, [name]: value });
      }}
      {...more}
    />
  );
  const branch = (): void => {
    const alternative = rowOf();
    editing.focus(alternative);
    change(withAlternative(row, alternative));
  };
  const { group } = row;
  return (
    <div class={group ? "goal group" : "goal"} data-place={row.key}>
      <div class="goal-fields">
        {group ? (
          <span class="kind">{group.kind === "anyOf" ? "Any one of these" : "All of these, from one seller"}</span>
        ) : (
          <>
            {input("quantity", "Quantity", { title: "A count, or an amount such as 2.5 kg" })}
            {input("item", "Item", { placeholder: "Item", list: editing.completions, onFocus: () => editing.complete(row.item) })}
            {input("variant", "Variant", { placeholder: "Any variant" })}
          </>
        )}
        {input("maxPrice", `Price limit for all of it, in ${formats.currency}`, {
          placeholder: "Price limit",
          title: "The most to pay for all of it",
          inputMode: "decimal",
        })}
        {!group && !nested && (
          <button
            type="button"
            class="button quiet square or"
            aria-label="Or another item"
            title="Or another item"
            onClick={branch}
          >
            or
          </button>
        )}
        <button type="button" class="button quiet square remove" aria-label="Remove this goal" title="Remove" onClick={remove}>
          <X />
        </button>
      </div>
      <div class="goal-notes" id={notes}>
        {limit && <small>At most {formats.money(limit)} for all of it.</small>}
        <DetailChips row={row} change={change} editing={editing} />
        {faults.map(({ part = "", message }) => (
          <FaultNote key={part + message} message={partNames[part] ? `${partNames[part]}: ${message}` : message} />
        ))}
        {advice && <Advice advice={advice} row={row} change={change} editing={editing} />}
      </div>
      {group && (
        <Rows
          rows={group.parts}
          editing={editing}
          more={group.kind === "anyOf" ? "Or another item" : "And another item"}
          nested
          change={(parts) => change(withParts(row, parts))}
        />
      )}
    </div>
  );
}

type NoteProps = Pick<GoalRowProps, "row" | "change" | "editing">;

function detailTexts({ details, byDeadline }: Row, formats: Formats): [string, string][] {
  const { sku, gtin, size, sellerTags, deliverBy, value } = details;
  const texts = {
    sku: sku && `SKU ${sku}`,
    gtin: gtin && `GTIN ${gtin}`,
    size: size && `${size} each`,
    sellerTags: sellerTags?.length && `Seller tagged ${sellerTags.join(" and ")}`,
    deliverBy: deliverBy && `Delivered by ${byDeadline ? "the deadline" : formats.moment(deliverBy)}`,
    value: value && `Worth ${formats.money(value)}`,
  };
  return Object.entries(texts).flatMap(([key, text]) => (text ? [[key, oneWay(text)]] : []));
}

function DetailChips({ row, change, editing }: NoteProps): VNode | null {
  const texts = detailTexts(row, useFormats());
  if (!texts.length) return null;
  const drop = (key: string): void => {
    editing.focus(row);
    change({ ...row, details: { ...row.details, [key]: undefined }, byDeadline: row.byDeadline && key !== "deliverBy" });
  };
  return (
    <div class="chips">
      {texts.map(([key, text]) => (
        <button key={key} type="button" class="chip kept" aria-label={`Remove: ${text}`} onClick={() => drop(key)}>
          {text} <X />
        </button>
      ))}
    </div>
  );
}

function Advice({ advice: { unlisted, suggestions = [] }, row, change, editing }: NoteProps & { advice: GoalAdvice }): VNode {
  const take = (item = "", variant = ""): void => {
    editing.focus(row);
    // A variant that was typed stays with a corrected name, and is then checked in its turn.
    change({ ...row, item, variant: variant || (item.toLowerCase() === row.item.trim().toLowerCase() ? "" : row.variant) });
  };
  return (
    <div class="chips advice" role="status">
      <p class={unlisted ? "warn small cause" : "muted small"}>
        {unlisted
          ? `${oneWay(unlisted)}.${suggestions.length ? " Do you mean:" : ""}`
          : "Any variant will do, unless you choose:"}
      </p>
      {suggestions.map((goods) => (
        <button key={wareName(goods)} type="button" class="chip" onClick={() => take(goods.item, goods.variant)}>
          {unlisted ? wareName(goods) : oneWay(goods.variant ?? "")}
        </button>
      ))}
    </div>
  );
}
