import { useEffect, useState } from "preact/hooks";
import { buyers, type GoalAdvice, type SettingsCheck } from "../api/buyers";
import type { Goal } from "../api/types";
import { goalsOf, type Row } from "./rows";

const typingMillis = 300;

/** What the server is to read. */
export interface Typed {
  budget: string;
  deadline: string;
  approvalLimit?: string;
  goals: Row[];
}

export interface Fault {
  /** The name of a field, or the key of a goal's row. */
  at: string;
  /** The key of that goal which is at fault. */
  part?: string;
  message: string;
}

/** The server's word on a form. */
export interface Findings {
  read: SettingsCheck["read"];
  faults: Fault[];
  /** By the key of a row. */
  advice: Map<string, GoalAdvice>;
  /** The price limits as they were read, by the key of a row. */
  limits: Map<string, string>;
}

const nothing: Findings = { read: {}, faults: [], advice: new Map(), limits: new Map() };

export function hasUnlisted({ advice }: Findings): boolean {
  return [...advice.values()].some(({ unlisted }) => unlisted);
}

async function check(agora: string, { budget, deadline, approvalLimit, goals }: Typed, signal?: AbortSignal): Promise<Findings> {
  const keys = new Map<string, string>();
  const { read, problems, advice } = await buyers.check(
    agora,
    { budget, deadline, approvalLimit, goals: goalsOf(goals, keys) },
    signal,
  );
  const limitsIn = (parts: Goal[] | undefined, path: string): [string, string][] =>
    (parts ?? []).flatMap(({ maxPrice = "", anyOf, allOf }, i) => [
      [keys.get(`${path}.${i}`) ?? "", maxPrice],
      ...limitsIn(anyOf, `${path}.${i}.anyOf`),
      ...limitsIn(allOf, `${path}.${i}.allOf`),
    ]);
  return {
    read,
    limits: new Map(limitsIn(read.goals, "goals")),
    advice: new Map(advice.map((each) => [keys.get(each.field) ?? "", each])),
    faults: problems.map(({ field, message }) => {
      const [, row = field, part] = /^(goals\.\d+(?:\.(?:anyOf|allOf)\.\d+)*)(?:\.(\w+))?/.exec(field) ?? [];
      return { at: keys.get(row) ?? field, part, message };
    }),
  };
}

/** Has the server check a form whenever typing pauses. The function does so at once. */
export function useFindings(agora: string, typed: Typed): [Findings, () => Promise<Findings>] {
  const [findings, setFindings] = useState(nothing);
  const { budget, deadline, approvalLimit, goals } = typed;
  useEffect(() => {
    const life = new AbortController();
    // Without an answer the form shows no findings, and saving it tells why.
    const timer = setTimeout(
      () => check(agora, typed, life.signal).then(setFindings, () => life.signal.aborted || setFindings(nothing)),
      typingMillis,
    );
    return () => {
      clearTimeout(timer);
      life.abort();
    };
  }, [agora, budget, deadline, approvalLimit, goals]);
  const checkNow = async (): Promise<Findings> => {
    const found = await check(agora, typed);
    setFindings(found);
    return found;
  };
  return [findings, checkNow];
}
