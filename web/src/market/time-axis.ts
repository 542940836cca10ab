import type { Formats } from "../ui/format";

const letterWidth = 6.4;
const gap = 6;

/** A place where market time moves on. One without a label is a new day that there was no room to name. */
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
 * Marks the times of a plot's points, given where each begins. New days go first, on two rows and without their hour
 * if they must, since a point under the wrong day's label misleads. Other times get the room that is left.
 */
export function timeMarks(times: string[], leftOf: (index: number) => number, width: number, formats: Formats): TimeMark[] {
  const [moments, days] = [times.map((at) => formats.moment(at)), times.map((at) => formats.day(at))];
  const changes = times.flatMap((at, i): Change[] => {
    const date = days[i] === days[i - 1] ? undefined : formats.date(at);
    return date || moments[i] !== moments[i - 1] ? [{ left: leftOf(i), moment: moments[i] ?? "", date }] : [];
  });
  const newDays = changes.filter(({ date }) => date);
  const marks: TimeMark[] = [];
  const place = (left: number, text: string, rows: number[]): TimeMark => {
    const start = Math.min(left + gap, width - text.length * letterWidth);
    const end = start + text.length * letterWidth;
    const isFree = (row: number): boolean =>
      marks.every(({ label }) => label?.row !== row || label.end + gap <= start || end + gap <= label.start);
    const row = rows.find(isFree);
    return { left, label: row === undefined ? undefined : { text, start, end, row } };
  };

  for (const { left, moment } of newDays) marks.push(place(left, moment, [0]));
  if (marks.some(({ label }) => !label)) {
    marks.length = 0;
    for (const { left, date = "" } of newDays) marks.push(place(left, date, [0, 1]));
  }
  for (const { left, moment } of changes.filter(({ date }) => !date)) {
    const mark = place(left, moment, [0]);
    if (mark.label) marks.push(mark);
  }
  return marks;
}
