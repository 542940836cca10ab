import { scaleLinear } from "d3-scale";
import type { VNode } from "preact";
import type { PeriodScore, Schedule, Trade } from "../api/types";
import { height, margin, PriceGrid, Tip, usePointing, usePriceAxis, useWidth } from "../market/plot-parts";
import { count, useFormats } from "../ui/format";
import { CompetitivePrice } from "./supply-and-demand";

const labelWidth = 34;

interface Props {
  periods: PeriodScore[];
  trades: Trade[];
  /** All that the price axis must hold. */
  prices: number[];
  schedule?: Schedule;
  hasMeans: boolean;
}

/** Each period gets the same width, within which its trades are spaced evenly in their order. */
export function PeriodPlot({ periods, trades, prices, schedule, hasMeans }: Props): VNode {
  const formats = useFormats();
  const [frame, width] = useWidth();
  const first = periods[0]?.period ?? 1;
  const axis = usePriceAxis(prices);
  const x = scaleLinear([first, first + periods.length], [axis.left, width - margin.right]);
  const points = [...Map.groupBy(trades, ({ period }) => period).values()].flatMap((own) =>
    own.map((trade, i) => ({
      x: x(trade.period + (i + 1) / (own.length + 1)),
      y: axis.y(Number(trade.price)),
      period: trade.period,
      words: (): [string, string] => [
        `${trade.buyer} paid ${trade.seller} ${formats.money(trade.total)}`,
        `Period ${trade.period} · ${count(trade.quantity, "unit")} · ${formats.moment(trade.at)}`,
      ],
    })),
  );
  const { pointed, attributes } = usePointing(frame, points, `${count(trades.length, "trade")} by period`);
  const radius = (width - axis.left) / points.length < 9 ? 1.75 : 3.5;
  const labelEvery = Math.ceil(labelWidth / (x(first + 1) - x(first)));
  return (
    <div class="plot" ref={frame} {...(points.length ? attributes : {})}>
      <svg width={width} height={height + 12} aria-hidden="true">
        <PriceGrid axis={axis} width={width} />
        {periods.map(({ period, meanPrice }, i) => (
          <g key={period}>
            <line class="rule" x1={x(period)} x2={x(period)} y1={margin.top} y2={height - margin.bottom} />
            {i % labelEvery === 0 && (
              <text x={x(period + 0.5)} y={height - 12} text-anchor="middle">
                {period}
              </text>
            )}
            <polyline
              class="series-0"
              points={points.flatMap((point) => (point.period === period ? `${point.x},${point.y}` : [])).join(" ")}
            />
            {hasMeans && meanPrice && (
              <path class="curve series-1" d={`M${x(period) + 2} ${axis.y(Number(meanPrice))}H${x(period + 1) - 2}`} />
            )}
          </g>
        ))}
        <CompetitivePrice schedule={schedule} axis={axis} width={width} />
        {points.map((point, i) => (
          <circle key={i} class="series-0" cx={point.x} cy={point.y} r={i === pointed ? radius + 3 : radius} />
        ))}
        <text x={x(first + periods.length / 2)} y={height + 6} text-anchor="middle">
          Period
        </text>
      </svg>
      <Tip point={points[pointed ?? -1]} width={width} />
    </div>
  );
}
