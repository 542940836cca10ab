import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { buyers, type Settings } from "../api/buyers";
import { commands } from "../api/commands";
import { agentLink, go } from "../state/route";
import { session } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { Pending } from "../ui/basics";
import { count, useFormats } from "../ui/format";
import { type Fault, type Findings, useFindings } from "./check";
import { type Draft, useDraft } from "./draft";
import { AmountField, DeadlineField, Field, Submit } from "./fields";
import { GoalEditor } from "./goal-editor";
import { allFaults, Objections, object } from "./objections";
import { Reader, ReadingNotes, usableModels } from "./reader";
import { goalsOf, withDeadline } from "./rows";
import { addBuyer, changesSince, type Values, valuesOf, withReading } from "./save";
import { Objection, useSubmission } from "./submit";

const fieldNames = ["budget", "deadline", "approvalLimit"];

/** Adds a buyer or, given its settings, edits one. */
export function BuyerForm({ view, settings }: { view: Snapshot; settings?: Settings }): VNode {
  const { id: agora, timezone } = view.agora;
  const start = useMemo(() => valuesOf(settings, timezone), [JSON.stringify(settings), timezone]);
  const draft = useDraft(draftName(agora, settings?.name), start);
  const { values } = draft;
  const [findings, checkNow] = useFindings(agora, values);
  const [saved, setSaved] = useState<string>();
  // Until the market's view has the buyer, its page would say that there is none.
  const arrived = saved && view.agents.has(keyOf(saved));
  useEffect(() => {
    if (arrived) go(agentLink(agora, saved));
  }, [arrived]);
  const key = keyOf(settings?.name ?? "");
  const remote = view.agents.get(key)?.remote;
  // If the answer to the run is lost, the next try must not clear the mission that it began.
  const cleared = useRef(false);
  const begun = view.summaries.has(key) && !cleared.current;

  const { busy, fault, handlers } = useSubmission(async (button) => {
    const changes = changesSince(start, values);
    if ((remote || values.model === "builtin") && !goalsOf(values.goals).length) {
      throw new Objection({
        at: "goals",
        message: `Give at least one goal${usableModels().length ? ", or have the task read" : ""}.`,
      });
    }
    const found = await checkNow();
    // What an edit leaves alone may stay as it is, unless the buyer is to run with it.
    const counts = (field: string): boolean => !settings || button === "run" || field in changes;
    const faults = found.faults.filter(({ at }) => counts(fieldNames.includes(at) ? at : "goals"));
    object(found, faults, Boolean(values.unlistedWanted) || !counts("goals"));
    const name = settings?.name ?? (await addBuyer(agora, draft));
    if (settings && Object.keys(changes).length) await buyers.save(agora, name, changes, false);
    if (button === "run" && begun) {
      await commands.clear(agora, name);
      cleared.current = true;
    }
    if (button === "run") await commands.run(agora, name);
    setSaved(name);
    draft.discard();
  });
  const section = { view, draft, findings, settings, faults: allFaults(findings, fault) };
  if (saved) return <Pending />;
  // A new buyer has begun if only the answer to its run was lost.
  const bound = begun || (!busy && values.added === values.name.trim() && view.summaries.has(keyOf(values.name.trim())));
  return (
    <form class="card form buyer-form" {...handlers}>
      <Wishes {...section} />
      <Limits {...section} remote={remote} />
      {bound && (
        <p class="notice info">
          {values.name} has a conversation, which keeps the goals and limits that it began with. Changes count once it is cleared.
        </p>
      )}
      <Objections
        findings={findings}
        fault={fault}
        unlistedWanted={Boolean(values.unlistedWanted)}
        wantUnlisted={(unlistedWanted) => draft.update({ unlistedWanted })}
      />
      <div class="tools">
        {/* Enter presses the first button, which must not be one that clears a conversation. */}
        {settings && <Submit label="Save" value="save" primary inert={busy} />}
        {!remote && (
          <Submit
            label={!settings ? "Add and run" : begun ? "Save, clear and run" : "Save and run"}
            value="run"
            primary={!settings}
            inert={busy}
          >
            <Play />
          </Submit>
        )}
        {!settings && <Submit label="Add only" value="save" inert={busy} />}
        {Object.keys(draft.typed).length > 0 && (
          <button
            type="button"
            class="button quiet discard"
            aria-disabled={busy}
            onClick={(event) => busy || discard(event, draft)}
          >
            Discard changes
          </button>
        )}
      </div>
    </form>
  );
}

export function draftName(agora: string, buyer = ""): string[] {
  return [agora, "settings", keyOf(buyer)];
}

function discard(event: MouseEvent, draft: Draft<Values>): void {
  (event.currentTarget as HTMLButtonElement).form?.querySelector<HTMLElement>("textarea, input")?.focus();
  draft.discard();
}

interface SectionProps {
  view: Snapshot;
  draft: Draft<Values>;
  findings: Findings;
  faults: Fault[];
  settings?: Settings;
}

function Wishes({ view, draft, findings, faults, settings }: SectionProps): VNode {
  const { task, goals, reader = "", reading } = draft.values;
  const hint = settings?.taskElsewhere && "This buyer's task is in a file or at a URL. Text here takes its place.";
  return (
    <>
      <div class="task">
        <Field name="task" label="What do you want to buy?" hint={hint} faults={faults}>
          {(wiring) => (
            <textarea
              {...wiring}
              rows={3}
              placeholder="The task in a sentence or two: what, how many, for how much and by when"
              value={task}
              onInput={(event) => draft.update({ task: event.currentTarget.value })}
            />
          )}
        </Field>
        <Reader
          agora={view.agora.id}
          task={task}
          model={reader}
          choose={(model) => draft.update({ reader: model })}
          take={(read, text) => draft.update(withReading(draft.values, read, text, view.agora.timezone))}
        />
        <div class="reading" role="status">
          {reading && (
            <>
              <p>{verdictOn(reading, task)}</p>
              <ReadingNotes {...reading} />
            </>
          )}
        </div>
      </div>
      <GoalEditor view={view} rows={goals} faults={faults} findings={findings} change={(rows) => draft.update({ goals: rows })} />
    </>
  );
}

function verdictOn({ task, found, questions }: NonNullable<Values["reading"]>, now: string): string {
  if (task !== now) return "The task has changed since it was read. Read it again, or change the goals to match.";
  const read = found ? `${count(found, "goal was", "goals were")} read.` : "No goal could be read.";
  return `${read} ${questions.length ? "Answer by correcting the fields below:" : "Check the fields below, and correct what is wrong."}`;
}

function Limits({ view, draft, findings, faults, settings, remote }: SectionProps & { remote?: boolean }): VNode {
  const formats = useFormats();
  const { name, model, budget, approvalLimit, deadline, goals, reading } = draft.values;
  const { models = [], modelsWithoutKey = [] } = session.value ?? {};
  const otherBudget = reading?.budget && findings.read.budget && reading.budget !== findings.read.budget;
  const condition = settings?.approval && settings.approval !== "false" && (
    <>
      Now it asks {settings.approval === "true" ? "before every purchase" : <code>{settings.approval}</code>}. An amount replaces
      that.
    </>
  );
  return (
    <div class="pair">
      <AmountField
        name="budget"
        label={`Budget in ${view.agora.currency}`}
        required={!settings || Boolean(settings.budget)}
        value={budget}
        read={findings.read.budget}
        hint={otherBudget && `The task says ${formats.money(reading.budget ?? "")}.`}
        faults={faults}
        change={(text) => draft.update({ budget: text })}
      />
      <DeadlineField
        view={view}
        value={deadline}
        faults={faults}
        change={(text) => draft.update({ deadline: text, goals: withDeadline(goals, text) })}
      />
      <AmountField
        name="approvalLimit"
        label="Ask me before paying more than"
        value={approvalLimit}
        read={findings.read.approvalLimit}
        hint={condition || `${approvalLimit ? "" : "Optional. "}A larger purchase waits for your approval.`}
        faults={faults}
        change={(text) => draft.update({ approvalLimit: text })}
      />
      {!settings && (
        <Field name="name" label="Name of the buyer" faults={faults}>
          {(wiring) => (
            <input
              {...wiring}
              required
              maxLength={64}
              pattern="(?=.*\S)[\p{L}\p{M}\p{N} _\-]+"
              title="Letters, digits, spaces, - and _"
              autocomplete="off"
              value={name}
              onInput={(event) => draft.update({ name: event.currentTarget.value })}
            />
          )}
        </Field>
      )}
      {!remote && (models.length > 1 || model !== "builtin") && (
        <Field name="model" label="Model that shops" hint={hintOn(model)} faults={faults}>
          {(wiring) => (
            <select {...wiring} value={model} onChange={(event) => draft.update({ model: event.currentTarget.value })}>
              {[...new Set([...models, model])].map((each) => (
                <option key={each} value={each}>
                  {modelsWithoutKey.includes(each) ? `${each} (no API key)` : each}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
    </div>
  );
}

function hintOn(model: string): string {
  return model === "builtin"
    ? "The built-in buyer follows rules, and buys just the goals."
    : "Without goals, the model takes them from the task as it runs.";
}
