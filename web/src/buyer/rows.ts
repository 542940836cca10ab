import type { Goal } from "../api/types";

/** The keys of a goal that have no field of their own. They are shown, and kept until they are removed. */
export type Details = Pick<Goal, "sku" | "gtin" | "size" | "sellerTags" | "deliverBy" | "value">;

/** A goal as it is being typed: one item, or a group of parts. Only the server reads its numbers. */
export interface Row {
  key: string;
  /** A count, or an amount such as "2.5 kg". */
  quantity: string;
  item: string;
  variant: string;
  maxPrice: string;
  details: Details;
  /** Whether its deliverBy is the deadline, and moves with that. A date in a task becomes both. */
  byDeadline?: boolean;
  group?: { kind: "anyOf" | "allOf"; parts: Row[] };
}

export function rowOf(goal: Goal = {}, deadline?: string): Row {
  const { item = "", variant = "", quantity = 1, amount, maxPrice = "", anyOf, allOf, ...details } = goal;
  const parts = (anyOf ?? allOf)?.map((part) => rowOf(part, deadline));
  const group = parts && ({ kind: anyOf ? "anyOf" : "allOf", parts } as const);
  return {
    key: Math.random().toString(36).slice(2),
    quantity: amount ?? String(quantity),
    item,
    variant,
    maxPrice,
    details,
    byDeadline: Date.parse(details.deliverBy ?? "") === Date.parse(deadline ?? ""),
    group,
  };
}

export function rowsOf(goals: Goal[] | undefined, deadline?: string): Row[] {
  return goals?.length ? goals.map((goal) => rowOf(goal, deadline)) : [rowOf()];
}

/** Moves the deliveries that were due by the deadline to a new one, as it is typed. */
export function withDeadline(rows: Row[], deadline: string): Row[] {
  return rows.map((row) => ({
    ...row,
    details: row.byDeadline ? { ...row.details, deliverBy: deadline || undefined } : row.details,
    group: row.group && { ...row.group, parts: withDeadline(row.group.parts, deadline) },
  }));
}

function isBlank({ item, variant, maxPrice, details, group }: Row): boolean {
  return group ? group.parts.every(isBlank) : !(item + variant + maxPrice).trim() && !details.sku && !details.gtin;
}

/** Writes rows as a file has its goals. It notes in keys, by the server's path of each goal, which row that was. */
export function goalsOf(rows: Row[], keys = new Map<string, string>(), path = "goals"): Record<string, unknown>[] {
  return rows
    .filter((row) => !isBlank(row))
    .map(({ key, quantity, item, variant, maxPrice, details, group }, i) => {
      keys.set(`${path}.${i}`, key);
      const shared = { ...details, maxPrice: maxPrice.trim() || undefined };
      if (group) return { ...shared, [group.kind]: goalsOf(group.parts, keys, `${path}.${i}.${group.kind}`) };
      const named = item.trim() || (details.sku || details.gtin ? undefined : "");
      const measure = /\d.*\p{L}/u.test(quantity) ? "amount" : "quantity";
      return { ...shared, item: named, variant: variant.trim() || undefined, [measure]: quantity.trim() || undefined };
    });
}

/** Makes an item the first of two alternatives. */
export function withAlternative(row: Row, alternative: Row): Row {
  return { ...rowOf(), group: { kind: "anyOf", parts: [row, alternative] } };
}

/** A group that is down to one part, and adds nothing to it, is that part. */
export function withParts(row: Row, parts: Row[]): Row {
  const adds = row.maxPrice || Object.values(row.details).some(Boolean);
  if (!parts.length) return rowOf();
  return parts.length === 1 && parts[0] && !adds ? parts[0] : { ...row, group: row.group && { ...row.group, parts } };
}
