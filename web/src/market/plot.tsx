import { scaleLinear } from "d3-scale";
import type { VNode } from "preact";
import type { Price } from "../api/types";
import { count, type Formats, itemsText, useFormats } from "../ui/format";
import { height, margin, PriceGrid, Tip, usePointing, usePriceAxis, useWidth } from "./plot-parts";
import { timeMarks } from "./time-axis";

export interface Point extends Price {
  value: number;
  goods: string;
  /** The class that colours it. */
  series: string;
}

const rowHeight = 14;

/**
 * Points are spaced evenly in their order, and a rule marks where market time moves on.
 * On a true time axis, a simulated clock would pile a whole round of haggling on one instant.
 */
export function Plot({ points }: { points: Point[] }): VNode {
  const formats = useFormats();
  const [frame, width] = useWidth();
  const axis = usePriceAxis(points.map((point) => point.value));
  const x = scaleLinear([-0.5, points.length - 0.5], [axis.left, width - margin.right]);
  const { y } = axis;
  const radius = points.length > 80 ? 3 : 5;
  const times = points.map((point) => point.at);
  const marks = timeMarks(times, (index) => x(index - 0.5), width, formats);
  const rows = Math.max(0, ...marks.map(({ label }) => label?.row ?? 0));
  const paid = points.filter((point) => point.paid).length;
  const placed = points.map((point, i) => ({ x: x(i), y: y(point.value), words: () => wordsFor(point, formats) }));
  const label = `${count(points.length - paid, "offer")} and ${count(paid, "payment")} over time`;
  const { pointed, attributes } = usePointing(frame, placed, label);
  return (
    <div class="plot" ref={frame} {...attributes}>
      <svg width={width} height={height + rows * rowHeight} aria-hidden="true">
        <PriceGrid axis={axis} width={width} />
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
      <Tip point={placed[pointed ?? -1]} width={width} />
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
