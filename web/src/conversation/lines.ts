import type { Entry } from "../api/types";
import type { Formats } from "../ui/format";

/** What only the entries before an evaluation can tell of it. */
export interface Setting {
  heading?: string;
  system?: string;
  agora?: string;
}

/** An entry in its place. All but the entry is plain, so that old lines are not drawn again. */
export interface Line extends Setting {
  entry: Entry;
  number: number;
  /** Market time, where it has moved on. */
  time?: string;
  /** Whom a reply without an addressee went to. */
  asker?: string;
}

export function linesOf(entries: Entry[], formats: Formats): Line[] {
  const senders = new Map<string | undefined, string>();
  const [headingOf, partsOf] = [headings(), promptParts()];
  let shownMinute: string | undefined;
  return entries.map((entry, i) => {
    const { message } = entry;
    if (message?.id) senders.set(message.id, entry.agent);
    const line: Line = {
      entry,
      number: i + 1,
      asker: senders.get(message?.replyTo),
      heading: headingOf(entry),
      ...partsOf(entry),
    };
    const at = message?.now ?? entry.transition?.at;
    if (at && at.slice(0, 16) !== shownMinute)
      [shownMinute, line.time] = [at.slice(0, 16), `${formats.day(at)}, ${formats.clock(at)}`];
    return line;
  });
}

const purposes: Record<string, string> = {
  goals: "Reading the task",
  translation: "Describing a script",
  script: "Writing the script",
};

/** Names the evaluations that it is given in turn. A step lasts until a reply, or a cell that it called, hands in a plan. */
function headings(): (entry: Entry) => string | undefined {
  let [step, planned] = [0, true];
  return ({ prompt, purpose, problem, error, tool, deferred }) => {
    // A computation into a variable is the flow's, and no part of a step.
    if (tool && !deferred && !tool.into && step) planned = tool.planned ?? false;
    if (!prompt) return undefined;
    if (purpose && purpose !== "tools") return purposes[purpose] ?? purpose;
    const heading = planned ? `Step ${++step}` : `Step ${step}, continued`;
    planned = !problem && !error;
    return heading;
  };
}

/** Fills in the system and agora parts, which the record has only where they change. */
function promptParts(): (entry: Entry) => Setting {
  let last: Setting = {};
  return ({ prompt, purpose }) => {
    if (!prompt) return {};
    // The prompts that make a script really lack these parts.
    const kept = purpose === "translation" ? {} : purpose === "script" ? { system: last.system } : last;
    last = { system: prompt.system || kept.system, agora: prompt.agora || kept.agora };
    return last;
  };
}
