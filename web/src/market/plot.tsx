import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Price } from "../api/types";
import { count, type Formats, itemsText, useFormats } from "../ui/format";
import { letterWidth, timeMarks } from "./time-axis";

export interface Point extends Price {
  value: number;
  goods: string;
  /** The class that colours it. */
  series: string;
}

type Scale = ScaleContinuousNumeric<number, number>;

const height = 250;
const margin = { top: 14, right: 20, bottom: 30 };
const rowHeight = 14;
/** How far from a point a pointer may be, and still mean it. */
const reach = 40;
const steps: Record<string, number> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };

/**
 * Points are spaced evenly in their order, and a rule marks where market time moves on.
 * On a true time axis, a simulated clock would pile a whole round of haggling on one instant.
 */
export function Plot({ points }: { points: Point[] }): VNode {
  const formats = useFormats();
  const [frame, width] = useWidth();
  const [pointed, setPointed] = useState<number>();
  const { y, ticks } = priceAxis(points.map((point) => point.value));
  const axis = Math.max(72, ...ticks.map((tick) => formats.price(tick).length * letterWidth + 28));
  const x = scaleLinear([-0.5, points.length - 0.5], [axis, width - margin.right]);
  const radius = points.length > 80 ? 3 : 5;
  const times = points.map((point) => point.at);
  const marks = timeMarks(times, (index) => x(index - 0.5), width, formats);
  const rows = Math.max(0, ...marks.map(({ label }) => label?.row ?? 0));

  const onPointer = ({ clientX, clientY }: PointerEvent): void => {
    const { left = 0, top = 0 } = frame.current?.getBoundingClientRect() ?? {};
    const distances = points.map(({ value }, i) => Math.hypot(left + x(i) - clientX, top + y(value) - clientY));
    const least = Math.min(...distances);
    setPointed(least <= reach ? distances.indexOf(least) : undefined);
  };
  const last = points.length - 1;
  const index = Math.min(pointed ?? last, last);
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = { Home: 0, End: last }[event.key] ?? index + (steps[event.key] ?? Number.NaN);
    if (event.key === "Escape") setPointed(undefined);
    if (Number.isNaN(target) || event.altKey || event.metaKey) return;
    event.preventDefault();
    setPointed(Math.min(Math.max(target, 0), last));
  };
  const [current, paid] = [points[index], points.filter((point) => point.paid).length];
  return (
    // As a slider, it has each point read out as the arrow keys reach it.
    <div
      class="plot"
      ref={frame}
      role="slider"
      tabIndex={0}
      aria-label={`${count(points.length - paid, "offer")} and ${count(paid, "payment")} over time`}
      aria-valuemin={1}
      aria-valuemax={points.length}
      aria-valuenow={index + 1}
      aria-valuetext={current && wordsFor(current, formats).join(": ")}
      onPointerMove={onPointer}
      onPointerDown={onPointer}
      // A finger leaves as soon as it is lifted.
      onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPointed(undefined)}
      onFocus={({ currentTarget }) => currentTarget.matches(":focus-visible") && setPointed(index)}
      onBlur={() => setPointed(undefined)}
      onKeyDown={onKeyDown}
    >
      <svg width={width} height={height + rows * rowHeight} aria-hidden="true">
        {ticks.map((tick) => (
          <g key={tick} transform={`translate(0 ${y(tick)})`}>
            <line x1={axis} x2={width - margin.right} />
            <text x={axis - 10} dy="0.32em" text-anchor="end">
              {formats.price(tick)}
            </text>
          </g>
        ))}
        {marks.map(({ left, label }) => (
          <g key={left}>
            <line
              class="rule"
              x1={left}
              x2={left}
              y1={margin.top}
              y2={height - margin.bottom + 6 + (label?.row ?? 0) * rowHeight}
            />
            {label && (
              <text class="moment" x={label.start} y={height - 10 + label.row * rowHeight}>
                {label.text}
              </text>
            )}
          </g>
        ))}
        {deals(points).map((deal, i) => (
          <polyline
            key={i}
            class={deal[0]?.series}
            points={deal.map(({ index, value }) => `${x(index)},${y(value)}`).join(" ")}
          />
        ))}
        {points.map((point, i) => (
          <circle
            key={i}
            class={`${point.series} ${point.paid ? "paid" : "offered"}`}
            cx={x(i)}
            cy={y(point.value)}
            r={i === pointed ? radius + 2 : radius}
          />
        ))}
      </svg>
      {current && pointed !== undefined && (
        <Tip point={current} left={Math.max(0, Math.min(x(index) - 120, width - 248))} top={y(current.value)} />
      )}
    </div>
  );
}

function wordsFor({ paid, buyer, seller, total, items, at }: Point, formats: Formats): [deal: string, details: string] {
  const amount = formats.money(total);
  return [
    paid ? `${buyer} paid ${seller} ${amount}` : `${seller} asked ${amount} of ${buyer}`,
    `${itemsText(items)} · ${formats.moment(at)}`,
  ];
}

function Tip({ point, left, top }: { point: Point; left: number; top: number }): VNode {
  const [deal, details] = wordsFor(point, useFormats());
  return (
    <div class="tip" style={{ left: `${left}px`, top: `${top + 14}px` }}>
      <strong>{deal}</strong>
      <small>{details}</small>
    </div>
  );
}

/** On a linear scale, the cheap goods among these would lie flat on the floor. */
export function needsLogScale(values: number[]): boolean {
  const low = Math.min(...values);
  return low > 0 && Math.max(...values) / low >= 20;
}

function priceAxis(values: number[]): { y: Scale; ticks: number[] } {
  const [low, high, range] = [Math.min(...values), Math.max(...values), [height - margin.bottom, margin.top]];
  if (!needsLogScale(values)) {
    const y = scaleLinear([low * 0.9, high * 1.05 || 1], range).nice(4);
    return { y, ticks: y.ticks(4) };
  }
  const y = scaleLog([low / 1.6, high * 1.6], range);
  const leading = high / low > 200 ? /^1e/ : /^[13]e/;
  return { y, ticks: y.ticks(10).filter((tick) => leading.test(Number(tick.toPrecision(3)).toExponential())) };
}

/** One buyer's offers from one seller for the same goods, up to their payment. */
function deals(points: Point[]): (Point & { index: number })[][] {
  const closed = new Map<string, number>();
  const numbered = points.map((point, index) => ({ ...point, index }));
  const grouped = Map.groupBy(numbered, ({ buyer, seller, goods, paid }) => {
    const parties = JSON.stringify([buyer, seller, goods]);
    const earlier = closed.get(parties) ?? 0;
    if (paid) closed.set(parties, earlier + 1);
    return parties + earlier;
  });
  return [...grouped.values()].filter((deal) => deal.length > 1);
}

function useWidth(): [{ current: HTMLDivElement | null }, number] {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(600);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(entry.contentRect.width));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  return [frame, width];
}
