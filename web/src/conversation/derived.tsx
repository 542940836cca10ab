import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { buyers } from "../api/buyers";
import type { Summary } from "../api/types";
import { useFindings } from "../buyer/check";
import { useDraft } from "../buyer/draft";
import { AmountField, DeadlineField, deadlineText, Submit } from "../buyer/fields";
import { GoalEditor } from "../buyer/goal-editor";
import { allFaults, Objections, object } from "../buyer/objections";
import { ReadingNotes } from "../buyer/reader";
import { goalsOf, rowsOf, withDeadline } from "../buyer/rows";
import { Objection, useSubmission } from "../buyer/submit";
import { link } from "../state/route";
import { mayControl } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { Card } from "../ui/basics";
import { goalText, useFormats } from "../ui/format";

/** What a model has read from a buyer's task. While that waits for a person, it is a form. */
export function Derived({ view, summary }: { view: Snapshot; summary: Summary }): VNode | null {
  const formats = useFormats();
  const { derivedGoals = [], derivedBudget, derivedDeadline, questions = [], unconfirmed, confirmed } = summary;
  if (unconfirmed && mayControl.value) return <Confirmation key={summary.mission} view={view} summary={summary} />;
  if (!derivedGoals.length && !questions.length) return null;
  const texts = [
    ...derivedGoals.map((goal) => goalText(goal, formats)),
    derivedBudget && `At most ${formats.money(derivedBudget)} in all`,
    derivedDeadline && `By ${formats.moment(derivedDeadline)}`,
  ];
  const note = unconfirmed
    ? "Waits for a person"
    : confirmed
      ? "Confirmed by a person"
      : questions.length > 0 && "Only a proposal";
  const editable = questions.length > 0 && mayControl.value && view.agents.has(keyOf(summary.agent));
  const edit = (
    <a class="button" href={link("agoras", view.agora.id, "agents", summary.agent, "edit")}>
      Correct the task or the goals
    </a>
  );
  return (
    <Card title="Read from the task" note={note} tools={editable && edit}>
      <div class="derived">
        <ReadingNotes {...summary} />
        <ul class="chips">
          {texts.filter(Boolean).map((text, i) => (
            <li key={i} class="chip kept">
              {text}
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}

function Confirmation({ view, summary }: { view: Snapshot; summary: Summary }): VNode {
  const [formats, { id: agora, timezone, currency }] = [useFormats(), view.agora];
  const start = useMemo(
    () => ({
      goals: rowsOf(summary.derivedGoals, summary.derivedDeadline),
      budget: summary.derivedBudget ?? "",
      deadline: deadlineText(summary.derivedDeadline, timezone),
      unlistedWanted: false,
    }),
    [],
  );
  const draft = useDraft([agora, "confirmation", String(summary.mission), keyOf(summary.agent)], start);
  const { values } = draft;
  const [findings, checkNow] = useFindings(agora, values);
  const { busy, fault, handlers } = useSubmission(async (button) => {
    const goals = goalsOf(values.goals);
    if (!goals.length) throw new Objection({ at: "goals", message: "Give at least one goal." });
    const found = await checkNow();
    object(found, found.faults, values.unlistedWanted);
    const corrected = (key: "budget" | "deadline"): string | undefined =>
      (values[key] !== start[key] && values[key].trim()) || undefined;
    await buyers.confirm(
      agora,
      summary.agent,
      { goals, budget: corrected("budget"), deadline: corrected("deadline") },
      button === "run",
    );
    draft.discard();
    // The form goes away with the next event.
    document.querySelector("main")?.focus({ preventScroll: true });
  });
  const [faults, own] = [allFaults(findings, fault), Number(summary.budget) > 0 && summary.budget];
  return (
    <Card
      title={summary.questions?.length ? "Answer by correcting the goals" : "Confirm the goals"}
      note="Nothing is bought until you do"
    >
      <form class="form buyer-form confirmation" {...handlers}>
        <ReadingNotes {...summary} />
        <GoalEditor
          view={view}
          rows={values.goals}
          faults={faults}
          findings={findings}
          change={(goals) => draft.update({ goals })}
        />
        <div class="pair">
          <AmountField
            name="budget"
            label={`Budget in ${currency}`}
            required={Boolean(start.budget)}
            value={values.budget}
            read={findings.read.budget}
            hint={own && `No more than the buyer's own ${formats.money(own)}.`}
            faults={faults}
            change={(budget) => draft.update({ budget })}
          />
          <DeadlineField
            view={view}
            required={Boolean(start.deadline)}
            value={values.deadline}
            faults={faults}
            change={(deadline) => draft.update({ deadline, goals: withDeadline(values.goals, deadline) })}
          />
        </div>
        <Objections
          findings={findings}
          fault={fault}
          unlistedWanted={values.unlistedWanted}
          wantUnlisted={(unlistedWanted) => draft.update({ unlistedWanted })}
        />
        <div class="tools">
          <Submit label="Confirm and run" value="run" primary inert={busy}>
            <Play />
          </Submit>
          <Submit label="Confirm only" value="save" inert={busy} />
        </div>
      </form>
    </Card>
  );
}
