import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Agent, Goal, Item } from "../api/types";

/** Writes amounts in an agora's currency, and times in its zone. */
export class Formats {
  private readonly amounts = new Map<number | undefined, Intl.NumberFormat>();
  private readonly days: Intl.DateTimeFormat;
  private readonly dates: Intl.DateTimeFormat;
  private readonly moments: Intl.DateTimeFormat;
  private readonly clocks: Intl.DateTimeFormat;
  private readonly timeZone: string;

  constructor(
    readonly currency = "USD",
    zone = "UTC",
  ) {
    const timeZone = isZone(zone) ? zone : "UTC";
    const [day, time] = [
      { timeZone, day: "numeric", month: "short" },
      { hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
    ] as const;
    this.timeZone = timeZone;
    this.days = new Intl.DateTimeFormat(undefined, { ...day, weekday: "short", year: "numeric" });
    this.dates = new Intl.DateTimeFormat(undefined, day);
    this.moments = new Intl.DateTimeFormat(undefined, { ...day, ...time });
    this.clocks = new Intl.DateTimeFormat(undefined, { timeZone, ...time });
  }

  /** Keeps the server's digits, which a binary number would round. */
  money(amount: string): string {
    if (!/^-?\d+(\.\d+)?$/.test(amount)) return amount;
    return this.withDigits(amount === "0" ? undefined : (amount.split(".")[1]?.length ?? 0)).format(amount as `${number}`);
  }

  /** Writes a computed price, such as that of one unit. */
  price(value: number): string {
    if (Number.isInteger(value)) return this.withDigits(0).format(value);
    // Below 0.1 it keeps two significant digits, as far as a price's six decimals go.
    const digits = 1 - Math.floor(Math.log10(Math.abs(value)));
    return this.withDigits(Math.min(Math.max(digits, 2), 6)).format(value);
  }

  /** Writes a mean or a price for one unit, which the server gives with up to six decimals. */
  unitPrice(amount: string): string {
    const value = Number(amount);
    return value === 0 || value >= 0.1 ? this.withDigits().format(value) : this.price(value);
  }

  day(at: string | number): string {
    return this.days.format(new Date(at));
  }

  /** A day that is near, without its weekday and year. */
  date(at: string | number): string {
    return this.dates.format(new Date(at));
  }

  /** The day as a date field and the API take it, such as 2024-05-22. */
  isoDay(at: string | number): string {
    const digits = { timeZone: this.timeZone, year: "numeric", month: "2-digit", day: "2-digit" } as const;
    const parts = new Intl.DateTimeFormat("en-US", digits).formatToParts(new Date(at));
    return ["year", "month", "day"].map((wanted) => parts.find(({ type }) => type === wanted)?.value).join("-");
  }

  moment(at: string | number): string {
    return this.moments.format(new Date(at));
  }

  clock(at: string | number): string {
    return this.clocks.format(new Date(at));
  }

  /** Undefined stands for the currency's usual digits. */
  private withDigits(digits?: number): Intl.NumberFormat {
    const known = this.amounts.get(digits);
    if (known) return known;
    const fraction = { minimumFractionDigits: digits, maximumFractionDigits: digits };
    const format = new Intl.NumberFormat(undefined, { style: "currency", currency: this.currency, ...fraction });
    this.amounts.set(digits, format);
    return format;
  }
}

function isZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat(undefined, { timeZone }));
  } catch {
    return false;
  }
}

export const FormatsContext = createContext(new Formats());

export function useFormats(): Formats {
  return useContext(FormatsContext);
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString()} ${n === 1 ? noun : plural}`;
}

export function duration(millis: number): string {
  if (millis < 1000) return `${millis} ms`;
  if (millis < 120_000) return `${(millis / 1000).toFixed(1)} s`;
  if (millis >= 172_800_000) return `${Math.floor(millis / 86_400_000)} days`;
  return millis < 7_200_000 ? `${Math.round(millis / 60_000)} min` : `${Math.round(millis / 3_600_000)} h`;
}

/** What an agent acts by, and for a remote one whether it is there. */
export function kindOf(agent?: Agent): string {
  if (!agent) return "removed";
  if (!agent.remote) return agent.model ?? "";
  return agent.online === undefined ? "remote" : `remote, ${agent.online ? "online" : "offline"}`;
}

/** Replaces the characters with which an agent's text could reverse the figures that follow it. */
export function oneWay(text: string): string {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

export function wareName({ item, variant, size, sku, gtin }: Pick<Goal, "item" | "variant" | "size" | "sku" | "gtin">): string {
  const [name, details] = [item || sku || gtin || "", [variant, size].filter(Boolean).join(", ")];
  return oneWay(details ? `${name} (${details})` : name);
}

export function itemsText(items: Item[]): string {
  return items.map((item) => `${item.quantity} × ${wareName(item)}`).join(", ");
}

export function goalText(goal: Goal, formats: Formats): string {
  const partText = (part: Goal): string => goalText(part, formats);
  const parts = goal.anyOf?.map(partText).join(" or ") ?? goal.allOf?.map(partText).join(" with ");
  const text = parts ?? `${goal.amount ? `${goal.amount} of` : `${goal.quantity ?? 1} ×`} ${wareName(goal)}`;
  const tagged = goal.sellerTags?.length ? `${text}, from a seller tagged ${goal.sellerTags.join(" and ")}` : text;
  return goal.maxPrice === undefined ? tagged : `${tagged} (at most ${formats.money(goal.maxPrice)})`;
}
