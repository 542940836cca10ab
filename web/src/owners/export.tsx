import { Download } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, bodyOf } from "../api/client";
import { link } from "../state/route";
import { session } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { useAction } from "../ui/action";
import { Card } from "../ui/basics";
import { useFormats } from "../ui/format";
import { useTitle } from "../ui/hooks";

/** Days in the agora's zone, both included. An empty one leaves that end open. */
interface Range {
  from: string;
  to: string;
}

export function ExportLink({ agora }: { agora: string }): VNode {
  const label = "Export the receipts";
  return (
    <a class="button quiet square" href={link("agoras", agora, "export")} aria-label={label} title={label}>
      <Download />
    </a>
  );
}

/** Every agora has this page, also one without owners. An owner's token gets only its own receipts. */
export function ExportPage({ view }: { view: Snapshot }): VNode {
  const { id, title } = view.agora;
  useTitle("Receipts", title);
  return (
    <div class="page receipts">
      <header class="page-head">
        <div>
          <a class="crumb" href={link("agoras", id)}>
            {title}
          </a>
          <h1>Receipts</h1>
        </div>
      </header>
      <Export view={view} owner={session.value?.owner} />
    </div>
  );
}

/** Saves the receipts and refunds of one owner, or of all, as a file. */
export function Export({ view, owner }: { view: Snapshot; owner?: string }): VNode {
  const [formats, action, { id: agora, clock }] = [useFormats(), useAction(), view.agora];
  const [range, setRange] = useState<Range>({ from: "", to: "" });
  const [saved, setSaved] = useState<string>();
  const change = (days: Partial<Range>): void => {
    setRange((before) => ({ ...before, ...days }));
    setSaved(undefined);
    action.clearFault();
  };
  const chooseMonth = (monthsAgo: number): void =>
    change(monthOf(formats.isoDay(clock?.simulated ? clock.now : Date.now() + view.skew), monthsAgo));
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const format = event.submitter?.getAttribute("value") === "xlsx" ? "xlsx" : "csv";
    const parts = [agora, "receipts", owner && keyOf(owner), range.from, range.to && `to-${range.to}`];
    const name = `${parts.filter(Boolean).join("-")}.${format}`;
    void action.perform(async () => {
      setSaved(undefined);
      const query = { format, owner, from: range.from || undefined, to: range.to || undefined } as const;
      save(name, await bodyOf(api.GET("/v1/agoras/{agora}/receipts", { params: { path: { agora }, query }, parseAs: "blob" })));
      setSaved(name);
    });
  };
  return (
    <Card title="Export" note="receipts and refunds">
      <form class="form export" onSubmit={submit}>
        <div class="days">
          <label>
            First day
            <input name="from" type="date" value={range.from} onInput={(event) => change({ from: event.currentTarget.value })} />
          </label>
          <label>
            Last day
            <input name="to" type="date" value={range.to} onInput={(event) => change({ to: event.currentTarget.value })} />
          </label>
        </div>
        <div class="presets">
          <button type="button" onClick={() => chooseMonth(0)}>
            This month
          </button>
          <button type="button" onClick={() => chooseMonth(1)}>
            Last month
          </button>
          <button type="button" aria-pressed={!range.from && !range.to} onClick={() => change({ from: "", to: "" })}>
            All time
          </button>
        </div>
        {action.fault && (
          <p class="notice bad cause" role="alert">
            {action.fault}
          </p>
        )}
        <div class="tools">
          <button type="submit" class="button" value="csv" aria-disabled={action.busy}>
            <Download /> Save as CSV
          </button>
          <button type="submit" class="button" value="xlsx" aria-disabled={action.busy}>
            <Download /> Save as XLSX
          </button>
        </div>
        <small role="status">
          {saved ? `Saved ${saved}.` : action.busy ? "Preparing the file…" : "XLSX suits a spreadsheet, and CSV a program."}
        </small>
      </form>
    </Card>
  );
}

/** The whole of a month, counted back from that of a day such as 2024-05-22. */
function monthOf(day: string, monthsAgo: number): Range {
  const [year = 0, month = 0] = day.split("-").map(Number);
  const dayOf = (months: number, date: number): string =>
    new Date(Date.UTC(year, month - 1 + months, date)).toISOString().slice(0, 10);
  return { from: dayOf(-monthsAgo, 1), to: dayOf(1 - monthsAgo, 0) };
}

/** A link to the route itself could not send the token. */
function save(name: string, content: Blob): void {
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  anchor.click();
  // A browser may begin to read it only once the person has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(anchor.href), 300_000);
}
