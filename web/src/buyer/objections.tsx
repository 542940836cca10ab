import type { VNode } from "preact";
import { asOfNow } from "../api/client";
import { type Fault, type Findings, hasUnlisted } from "./check";
import { Objection } from "./submit";

const unlistedPlace = "unlisted";

/** Stops a form at its first fault, or at goods that nobody sells unless they are wanted all the same. */
export function object(findings: Findings, faults: Fault[], unlistedWanted: boolean): void {
  if (faults[0]) throw new Objection(faults[0]);
  if (!unlistedWanted && hasUnlisted(findings)) {
    throw new Objection({ at: unlistedPlace, message: "Choose listed goods for the marked goals, or keep them as they are." });
  }
}

/** The faults of the last check and of the last try, without repeats. */
export function allFaults({ faults }: Findings, last?: Fault): Fault[] {
  return !last || faults.some(({ at }) => at === last.at) ? faults : [...faults, last];
}

interface ObjectionsProps {
  findings: Findings;
  fault?: Fault;
  unlistedWanted: boolean;
  wantUnlisted: (wanted: boolean) => void;
}

/** Stands above a form's buttons, with what keeps it from being sent and belongs to no one field. */
export function Objections({ findings, fault, unlistedWanted, wantUnlisted }: ObjectionsProps): VNode {
  return (
    <>
      {(fault?.at === "" || (fault?.at === unlistedPlace && hasUnlisted(findings))) && (
        <p class="notice bad cause" role="alert">
          {asOfNow(fault.message)}
        </p>
      )}
      {hasUnlisted(findings) && (
        <label class="check" data-place={unlistedPlace}>
          <input
            type="checkbox"
            name={unlistedPlace}
            checked={unlistedWanted}
            onChange={(event) => wantUnlisted(event.currentTarget.checked)}
          />
          Keep the goals that no seller lists now
        </label>
      )}
    </>
  );
}
