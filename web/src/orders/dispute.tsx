import { Scale } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { commands } from "../api/commands";
import type { OrderDetails } from "../api/types";
import { mayAdminister } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { type Action, useAction } from "../ui/action";
import { Card, tabIndexOf } from "../ui/basics";
import { useFormats } from "../ui/format";
import { Outcome } from "../ui/outcome";

/** Lets an admin settle a disputed order, and then says what has come of it. */
export function Dispute({ view, order, refresh }: { view: Snapshot; order: OrderDetails; refresh: () => void }): VNode | null {
  const [formats, action] = [useFormats(), useAction()];
  const [pressed, setPressed] = useState(false);
  const { id, buyer, seller, status, refunded, refundable } = order;
  if (status !== "disputed" && !pressed) return null;
  if (status !== "disputed") {
    return (
      <Outcome tone={action.fault ? "warn" : "good"} focused>
        <strong>{action.fault ? "The dispute had ended already." : "The dispute is settled."}</strong> {buyer} has{" "}
        {formats.money(refunded)} back, and {seller} gets {formats.money(refundable)}.
      </Outcome>
    );
  }
  if (!mayAdminister.value) return <p class="notice warn">{buyer} has rejected the goods. An admin can settle the dispute.</p>;

  const settle = async (refund: string, text: string): Promise<boolean> => {
    setPressed(true);
    const settled = await action.perform(() => commands.resolve(view.agora.id, id, refund, text));
    refresh();
    return settled;
  };
  return (
    <Card title="Settle the dispute">
      <Settlement order={order} action={action} settle={settle} />
    </Card>
  );
}

interface SettlementProps {
  order: OrderDetails;
  action: Action;
  settle: (refund: string, text: string) => Promise<boolean>;
}

function Settlement({ order, action, settle }: SettlementProps): VNode {
  const formats = useFormats();
  const [share, setShare] = useState<string>();
  const { buyer, seller, refundable } = order;
  const [all, complaint] = [formats.money(refundable), order.timeline.findLast((step) => step.action === "REJECT")?.text];
  const choices = {
    full: ["Full refund", `${buyer} gets ${all} back.`],
    part: ["Partial refund", `${buyer} gets a part back, and ${seller} the rest.`],
    none: ["No refund", `${seller} is paid ${all}.`],
  };
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const fields = new FormData(form);
    // The amount goes as it was typed. The server reads "7,50" whole, and refuses what has two readings.
    const refund = share === "part" ? String(fields.get("refund")) : share === "full" ? refundable : "0";
    const settled = await settle(refund, String(fields.get("text")).trim());
    if (!settled) form.querySelector<HTMLElement>("[name=refund]")?.focus();
  };
  return (
    <form class="form settlement" onSubmit={submit} onInput={action.clearFault}>
      {complaint && (
        <div>
          <small>{buyer} says</small>
          <blockquote tabIndex={tabIndexOf(complaint)}>{complaint}</blockquote>
        </div>
      )}
      <fieldset class="choices" aria-label="Refund">
        {Object.entries(choices).map(([value, [label, consequence]]) => (
          <label key={value}>
            <input type="radio" name="share" value={value} required onChange={() => setShare(value)} />
            {label} <small>{consequence}</small>
          </label>
        ))}
      </fieldset>
      {share === "part" && (
        <label>
          Refund in {formats.currency}
          <input name="refund" required inputMode="decimal" autocomplete="off" />
          <small>At most {all}.</small>
        </label>
      )}
      <label>
        Reason
        <textarea name="text" rows={2} maxLength={4000} />
        <small>Optional. Both sides see it in the timeline.</small>
      </label>
      {action.fault && (
        <p class="notice bad cause" role="alert">
          {action.fault.replace(/^refund: /, "")}
        </p>
      )}
      <div class="tools">
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          <Scale /> Settle
        </button>
        <small>This cannot be undone.</small>
      </div>
    </form>
  );
}
