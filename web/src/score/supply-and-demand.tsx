import { scaleLinear } from "d3-scale";
import type { VNode } from "preact";
import type { Schedule } from "../api/types";
import { height, margin, type PriceAxis, PriceGrid, usePriceAxis, useWidth } from "../market/plot-parts";
import { count, useFormats } from "../ui/format";

type Steps = Schedule["demand"];

const unitsOf = (steps: Steps): number => steps.reduce((sum, { units }) => sum + units, 0);

/** The buyers' values and the sellers' costs of the first period, as steps. */
export function SupplyAndDemand({ schedule, prices }: { schedule: Schedule; prices: number[] }): VNode {
  const formats = useFormats();
  const [frame, width] = useWidth();
  const { demand, supply, units, competitivePrice } = schedule;
  const axis = usePriceAxis(prices);
  const x = scaleLinear([0, Math.max(unitsOf(demand), unitsOf(supply), 1)], [axis.left, width - margin.right]);
  const curve = (steps: Steps): string => {
    let sold = 0;
    const segments = steps.map((step, i) => {
      sold += step.units;
      return `${i ? "V" : `M${x(0)} `}${axis.y(Number(step.price))}H${x(sold)}`;
    });
    return segments.join("");
  };
  const meeting = competitivePrice ? `meet at ${count(units, "unit")} and ${formats.unitPrice(competitivePrice)}` : "do not meet";
  return (
    <div class="plot" ref={frame}>
      <svg width={width} height={height + 12} role="img" aria-label={`Supply and demand ${meeting}`}>
        <PriceGrid axis={axis} width={width} />
        {x
          .ticks(4)
          .filter(Number.isInteger)
          .map((tick) => (
            <text key={tick} x={x(tick)} y={height - 12} text-anchor="middle">
              {tick.toLocaleString()}
            </text>
          ))}
        <CompetitivePrice schedule={schedule} axis={axis} width={width} />
        <path class="curve series-2" d={curve(demand)} />
        <path class="curve series-3" d={curve(supply)} />
        <text x={(axis.left + width - margin.right) / 2} y={height + 6} text-anchor="middle">
          Units
        </text>
      </svg>
    </div>
  );
}

export function CompetitivePrice({
  schedule,
  axis,
  width,
}: {
  schedule?: Schedule;
  axis: PriceAxis;
  width: number;
}): VNode | null {
  if (!schedule?.competitivePrice) return null;
  return <path class="competitive" d={`M${axis.left} ${axis.y(Number(schedule.competitivePrice))}H${width - margin.right}`} />;
}
