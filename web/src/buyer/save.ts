import { buyers, type Changes, type Settings, type TaskReading } from "../api/buyers";
import { isRefusal } from "../api/client";
import { keyOf } from "../state/snapshot";
import type { Draft } from "./draft";
import { deadlineText } from "./fields";
import { goalsOf, type Row, rowsOf } from "./rows";

/** All that the buyer's form keeps in its draft. */
export interface Values {
  name: string;
  task: string;
  model: string;
  budget: string;
  approvalLimit: string;
  deadline: string;
  goals: Row[];
  unlistedWanted?: boolean;
  reader?: string;
  /** The last reading, with the task that it was of. */
  reading?: Pick<TaskReading, "questions" | "dropped" | "budget" | "deadline"> & { task: string; found: number };
  /** A request to add a buyer that may or may not have arrived. */
  unanswered?: { name: string; changes: Changes };
  /** The buyer that this form has added already, whose run may have failed. */
  added?: string;
}

export function valuesOf(settings: Settings | undefined, zone?: string): Values {
  const { name = "", task = "", model = "builtin", budget = "", approvalLimit = "", deadline, goals } = settings ?? {};
  return { name, task, model, budget, approvalLimit, deadline: deadlineText(deadline, zone), goals: rowsOf(goals, deadline) };
}

function changesOf({ task, model, budget, approvalLimit, deadline, goals }: Values): Changes {
  return { task, model, budget, approvalLimit, deadline, goals: goalsOf(goals) };
}

/** Returns the settings that differ from those at the start, so that an edit touches nothing else. */
export function changesSince(start: Values, values: Values): Changes {
  const before: Record<string, unknown> = changesOf(start);
  const differs = ([key, value]: [string, unknown]): boolean => JSON.stringify(value) !== JSON.stringify(before[key]);
  return Object.fromEntries(Object.entries(changesOf(values)).filter(differs));
}

/** Adds the buyer of a draft, and returns its name. It replaces only one that the draft has added itself. */
export async function addBuyer(agora: string, draft: Draft<Values>): Promise<string> {
  const request = { name: draft.values.name.trim(), changes: changesOf(draft.values) };
  const { unanswered } = draft.values;
  // Repeating the lost request tells whether the name is this form's, whatever has been corrected since.
  if (unanswered && keyOf(unanswered.name) === keyOf(request.name)) {
    await add(agora, draft, unanswered).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
  }
  if (keyOf(draft.values.added ?? "") !== keyOf(request.name)) return add(agora, draft, request);
  return buyers.save(agora, request.name, request.changes, false).then(
    ({ name }) => name,
    (error: unknown) => (isRefusal(error, "unknown_agent") ? add(agora, draft, request) : Promise.reject(error)),
  );
}

async function add(agora: string, draft: Draft<Values>, request: { name: string; changes: Changes }): Promise<string> {
  draft.update({ unanswered: request });
  try {
    const { name } = await buyers.save(agora, request.name, request.changes, true);
    draft.update({ unanswered: undefined, added: name });
    return name;
  } catch (error) {
    if (isRefusal(error)) draft.update({ unanswered: undefined });
    throw error;
  }
}

/** A reading replaces the goals. It fills in a budget or a deadline, but never overwrites one that was typed. */
export function withReading(values: Values, read: TaskReading, task: string, zone?: string): Partial<Values> {
  const reading = { ...read, deadline: deadlineText(read.deadline, zone) };
  const filled = (key: "budget" | "deadline"): string =>
    values[key] && values[key] !== values.reading?.[key] ? values[key] : (reading[key] ?? "");
  const { questions, dropped, budget, deadline } = reading;
  const adopted = filled("deadline") === deadline ? read.deadline : undefined;
  return {
    goals: read.goals.length ? rowsOf(read.goals, adopted) : values.goals,
    budget: filled("budget"),
    deadline: filled("deadline"),
    unlistedWanted: false,
    reading: { questions, dropped, budget, deadline, task, found: read.goals.length },
  };
}
