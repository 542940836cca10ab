import { Check as CheckIcon, GitCommitVertical, X } from "lucide-preact";
import type { VNode } from "preact";
import type { Check, Move } from "../api/types";

export function MoveRow({ move, chosen, choose }: { move: Move; chosen: boolean; choose: () => void }): VNode {
  return (
    <button type="button" class="move" aria-pressed={chosen} title="Show this in the state flow" onClick={choose}>
      <GitCommitVertical />
      <span>
        <MoveText move={move} /> <Checks checks={move.checks} />
      </span>
    </button>
  );
}

export function MoveText({ move: { trigger, source, dest, ignored } }: { move: Move }): VNode {
  const verb = !source ? "Begins in" : ignored ? "is ignored in" : source === dest ? "stays in" : "leads to";
  return (
    <span>
      {trigger && <code>{trigger}</code>} {verb} <strong>{dest}</strong>
    </span>
  );
}

/** The conditions that had a say, each with whether it allowed the move, and the values that it read. */
export function Checks({ checks = [] }: { checks?: Check[] }): VNode {
  return (
    <>
      {checks.map((check, i) => {
        const allows = check.holds !== Boolean(check.unless);
        return (
          <span class={allows ? "condition holds" : "condition"} key={i}>
            {allows ? <CheckIcon role="img" aria-label="allows" /> : <X role="img" aria-label="blocks" />}
            <span>
              {check.unless && "unless "}
              <code>{check.condition}</code>{" "}
              <small>{[check.unless && `is ${check.holds}`, valuesOf(check)].filter(Boolean).join(": ")}</small>
            </span>
          </span>
        );
      })}
    </>
  );
}

function valuesOf({ values = {} }: Check): string {
  return Object.entries(values)
    .map(([name, value]) => `$${name} = ${typeof value === "string" && value ? value : JSON.stringify(value)}`)
    .join(", ");
}
