import type { Auction } from "../api/types";
import { count, type Formats } from "../ui/format";

export const kinds: Record<string, { label: string; rule: string }> = {
  "first-price": { label: "First-price", rule: "Bids are sealed. The highest bidder pays its bid." },
  "second-price": { label: "Second-price", rule: "Bids are sealed. The highest bidder pays the second highest bid." },
  english: { label: "English", rule: "Bids are open, and a late one extends the time. The last bidder pays its bid." },
  reverse: { label: "Reverse", rule: "Asks are sealed. The seller with the lowest gets its ask." },
  double: { label: "Double", rule: "A bid and an ask that meet trade at the earlier of the two prices." },
};

/** The terms that an auction has, such as "reserve $50.00". */
export function termsOf({ reserve, increment, priceRange }: Auction, formats: Formats): string[] {
  return [
    reserve && `reserve ${formats.money(reserve)}`,
    increment && `increment ${formats.money(increment)}`,
    priceRange && `prices from ${priceRange.map((price) => formats.money(price)).join(" to ")}`,
  ].flatMap((term) => term || []);
}

/** The two largest units, as a countdown has them. */
export function timeLeft(millis: number): string {
  const seconds = Math.ceil(millis / 1000);
  const [minutes, hours, days] = [Math.floor(seconds / 60), Math.floor(seconds / 3600), Math.floor(seconds / 86_400)];
  const pair = (large: string, small: number, unit: string): string => (small ? `${large} ${small} ${unit}` : large);
  if (days) return pair(count(days, "day"), hours % 24, "h");
  if (hours) return pair(`${hours} h`, minutes % 60, "min");
  return minutes ? pair(`${minutes} min`, seconds % 60, "s") : `${seconds} s`;
}
