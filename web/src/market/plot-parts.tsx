// What the plots of prices share.
import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import type { ComponentProps, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useFormats } from "../ui/format";
import { letterWidth } from "./time-axis";

export const height = 250;
export const margin = { top: 14, right: 20, bottom: 30 };
/** How far from a point a pointer may be, and still mean it. */
const reach = 40;
const steps: Record<string, number> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };

type Frame = { current: HTMLDivElement | null };

export interface PriceAxis {
  y: ScaleContinuousNumeric<number, number>;
  ticks: number[];
  /** Where the plot begins, beside the widest label. */
  left: number;
}

/** A point where it is drawn. */
export interface Placed {
  x: number;
  y: number;
  words: () => [deal: string, details: string];
}

/** On a linear scale, the cheap goods among these would lie flat on the floor. */
export function needsLogScale(values: number[]): boolean {
  const low = Math.min(...values);
  return low > 0 && Math.max(...values) / low >= 20;
}

export function usePriceAxis(values: number[]): PriceAxis {
  const [formats, { y, ticks }] = [useFormats(), priceScale(values)];
  return { y, ticks, left: Math.max(72, ...ticks.map((tick) => formats.price(tick).length * letterWidth + 28)) };
}

function priceScale(values: number[]): Omit<PriceAxis, "left"> {
  const [low, high, range] = [Math.min(...values), Math.max(...values), [height - margin.bottom, margin.top]];
  if (!needsLogScale(values)) {
    const y = scaleLinear([low * 0.9, high * 1.05 || 1], range).nice(4);
    return { y, ticks: y.ticks(4) };
  }
  const y = scaleLog([low / 1.6, high * 1.6], range);
  const leading = high / low > 200 ? /^1e/ : /^[13]e/;
  return { y, ticks: y.ticks(10).filter((tick) => leading.test(Number(tick.toPrecision(3)).toExponential())) };
}

export function PriceGrid({ axis: { y, ticks, left }, width }: { axis: PriceAxis; width: number }): VNode {
  const formats = useFormats();
  return (
    <>
      {ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${y(tick)})`}>
          <line x1={left} x2={width - margin.right} />
          <text x={left - 10} dy="0.32em" text-anchor="end">
            {formats.price(tick)}
          </text>
        </g>
      ))}
    </>
  );
}

/** Lets a pointer or the arrow keys choose a point. As a slider, the frame has each one read out as it is reached. */
export function usePointing(
  frame: Frame,
  points: Placed[],
  label: string,
): { pointed?: number; attributes: ComponentProps<"div"> } {
  const [pointed, setPointed] = useState<number>();
  const last = points.length - 1;
  const index = Math.min(pointed ?? last, last);
  const onPointer = ({ clientX, clientY }: PointerEvent): void => {
    const { left = 0, top = 0 } = frame.current?.getBoundingClientRect() ?? {};
    const distances = points.map(({ x, y }) => Math.hypot(left + x - clientX, top + y - clientY));
    const least = Math.min(...distances);
    setPointed(least <= reach ? distances.indexOf(least) : undefined);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = { Home: 0, End: last }[event.key] ?? index + (steps[event.key] ?? Number.NaN);
    if (event.key === "Escape") setPointed(undefined);
    if (Number.isNaN(target) || event.altKey || event.metaKey) return;
    event.preventDefault();
    setPointed(Math.min(Math.max(target, 0), last));
  };
  const attributes: ComponentProps<"div"> = {
    role: "slider",
    tabIndex: 0,
    "aria-label": label,
    "aria-valuemin": 1,
    "aria-valuemax": points.length,
    "aria-valuenow": index + 1,
    "aria-valuetext": points[index]?.words().join(": "),
    onPointerMove: onPointer,
    onPointerDown: onPointer,
    // A finger leaves as soon as it is lifted.
    onPointerLeave: ({ pointerType }) => pointerType === "mouse" && setPointed(undefined),
    onFocus: ({ currentTarget }) => currentTarget.matches(":focus-visible") && setPointed(index),
    onBlur: () => setPointed(undefined),
    onKeyDown,
  };
  return { pointed: pointed === undefined ? undefined : index, attributes };
}

export function Tip({ point, width }: { point?: Placed; width: number }): VNode | null {
  if (!point) return null;
  const [deal, details] = point.words();
  return (
    <div class="tip" style={{ left: `${Math.max(0, Math.min(point.x - 120, width - 248))}px`, top: `${point.y + 14}px` }}>
      <strong>{deal}</strong>
      <small>{details}</small>
    </div>
  );
}

export function useWidth(): [Frame, number] {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(600);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(entry.contentRect.width));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  return [frame, width];
}
