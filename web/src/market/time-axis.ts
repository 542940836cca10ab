import type { Formats } from "../ui/format";

/** That of the plot's labels, on average. */
export const letterWidth = 6.4;
const gap = 6;

/** A place where market time moves on. One without a label is a new day that the label before it covers. */
export interface TimeMark {
  left: number;
  label?: { text: string; start: number; end: number; row: number };
}

interface Change {
  left: number;
  moment: string;
  /** Set where it is a new day. */
  date?: string;
}

/**
 * Marks the times of a plot's points, given where each begins. New days go first, since a point under the wrong
 * day's label misleads. Other times get the room that is left.
 */
export function timeMarks(times: string[], leftOf: (index: number) => number, width: number, formats: Formats): TimeMark[] {
  const [moments, days] = [times.map((at) => formats.moment(at)), times.map((at) => formats.day(at))];
  const changes = times.flatMap((at, i): Change[] => {
    const date = days[i] === days[i - 1] ? undefined : formats.date(at);
    return date || moments[i] !== moments[i - 1] ? [{ left: leftOf(i), moment: moments[i] ?? "", date }] : [];
  });
  const newDays = changes.filter(({ date }) => date);
  const marks = inFull(newDays, width) ?? byDate(newDays, width);
  for (const { left, moment } of changes.filter(({ date }) => !date)) {
    const mark = place(marks, width, left, moment);
    if (mark.label) marks.push(mark);
  }
  return marks;
}

/** Labels each day with its hour too, if there is room for that. */
function inFull(days: Change[], width: number): TimeMark[] | undefined {
  const marks: TimeMark[] = [];
  for (const { left, moment } of days) marks.push(place(marks, width, left, moment));
  return marks.every(({ label }) => label) ? marks : undefined;
}

/** Labels days on two rows. One that finds no room joins those before it, as in "Mar 4 – Mar 7". */
function byDate(days: Change[], width: number): TimeMark[] {
  const marks: TimeMark[] = [];
  days.forEach(({ date }, last) => {
    for (let first = last; first >= 0; first = marks.findLastIndex(({ label }) => label)) {
      const { left = 0, date: from } = days[first] ?? {};
      marks.length = first;
      marks.push(place(marks, width, left, first === last ? `${date}` : `${from} – ${date}`, [0, 1]));
      if (marks[first]?.label) break;
    }
    marks.push(...days.slice(marks.length, last + 1).map(({ left }) => ({ left })));
  });
  return marks;
}

/** Gives a mark its label on the first of some rows where that is clear of the others. */
function place(others: TimeMark[], width: number, left: number, text: string, rows = [0]): TimeMark {
  const start = Math.min(left + gap, width - gap - text.length * letterWidth);
  const end = start + text.length * letterWidth;
  const row = rows.find((row) =>
    others.every(({ label }) => label?.row !== row || label.end + gap <= start || end + gap <= label.start),
  );
  return { left, label: row === undefined ? undefined : { text, start, end, row } };
}
