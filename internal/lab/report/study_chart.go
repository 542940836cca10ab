package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/lab/score"
)

// What one agora's part of the page draws at most. The tables have everything.
const (
	mostCharts      = 24
	mostChartGoods  = 4
	mostChartTrades = 2000
	mostChartLabels = 20
)

// A chart's geometry, in the units of its viewBox, which is 1100 by 290. page.html knows them too.
const (
	chartTop, chartBottom       = 10.0, 220.0
	scheduleLeft, scheduleRight = 56.0, 316.0
	tradesLeft, tradesRight     = 392.0, 1094.0
	scheduleWidth, tradesWidth  = scheduleRight - scheduleLeft, tradesRight - tradesLeft
)

// chart is the figure of Smith (1962): supply and demand, and beside them the prices of each period's trades.
type chart struct {
	*condition
	Item, Currency string
	// Seed is that of the run whose trades are drawn. Means are over all Runs.
	Seed int64
	Runs int
	// Demand, Supply and Trades are SVG paths.
	Demand, Supply, Trades string
	// Price is the competitive one, and has no label if there is none.
	Price         tick
	Prices, Units []tick
	Periods       []chartPeriod
}

type chartPeriod struct {
	Left, Right, Middle float64
	// Mean is the height of the mean price, or 0 without a trade.
	Mean float64
	// The labels are empty where periods are too narrow for all to have them.
	Number, Efficiency, Alpha string
}

func (m *market) charts() (charts []chart) {
	for _, c := range m.conditions {
		runs := c.studied()
		if len(runs) == 0 {
			continue
		}
		schedules := runs[0].Schedules
		for _, schedule := range schedules[:min(len(schedules), mostChartGoods)] {
			charts = append(charts, newChart(c, runs, schedule))
		}
		if len(schedules) == 0 && len(runs[0].Periods) > 1 && len(runs[0].Trades) > 0 {
			charts = append(charts, newChart(c, runs, score.Schedule{}))
		}
		if len(charts) >= mostCharts {
			return charts[:mostCharts]
		}
	}
	return charts
}

func (c *condition) studied() []Run {
	return slices.DeleteFunc(c.complete(), func(r Run) bool { return !hasStudy(r) })
}

func major(amount agora.Money) float64 { return amount.Decimal().InexactFloat64() }

// pricesOf returns the unit prices of a schedule's trades in each period.
func pricesOf(study *score.Study, item string) [][]float64 {
	prices := make([][]float64, len(study.Periods))
	for _, trade := range study.Trades {
		if trade.Schedule == item {
			prices[trade.Period-1] = append(prices[trade.Period-1], major(trade.Price))
		}
	}
	return prices
}

func newChart(c *condition, runs []Run, schedule score.Schedule) chart {
	ch := chart{condition: c, Item: schedule.Item, Currency: runs[0].Currency, Seed: runs[0].Seed, Runs: len(runs)}
	drawn := pricesOf(runs[0].Study, schedule.Item)
	extent := append(slices.Concat(drawn...), 0)
	for _, step := range slices.Concat(schedule.Demand, schedule.Supply) {
		extent = append(extent, major(step.Price))
	}
	prices := scaleFor(extent)
	for value := prices.low; value <= prices.high+prices.step/2; value += prices.step {
		ch.Prices = append(ch.Prices, tick{At: height(prices, value), Label: short(value)})
	}
	if schedule.Price != nil {
		ch.Price = tick{At: height(prices, major(*schedule.Price)), Label: schedule.Price.String()}
	}
	ch.drawSchedule(schedule, prices)
	ch.drawTrades(drawn, prices)
	ch.addPeriods(runs, len(drawn), prices)
	return ch
}

func height(prices scale, price float64) float64 {
	return tenths(chartBottom - (chartBottom-chartTop)*prices.at(price)/100)
}

func tenths(position float64) float64 { return math.Round(10*position) / 10 }

func (ch *chart) drawSchedule(schedule score.Schedule, prices scale) {
	units := scaleFor([]float64{max(unitsOf(schedule.Demand), unitsOf(schedule.Supply))})
	across := func(count float64) float64 { return tenths(scheduleLeft + scheduleWidth*units.at(count)/100) }
	for count := 0.0; count <= units.high+units.step/2; count += units.step {
		if count == math.Trunc(count) {
			ch.Units = append(ch.Units, tick{At: across(count), Label: short(count)})
		}
	}
	// Where a side has no more units, its curve runs to the edge.
	stairs := func(steps []score.ScheduleStep, edge float64) string {
		if len(steps) == 0 {
			return ""
		}
		var path strings.Builder
		fmt.Fprintf(&path, "M%v %v", scheduleLeft, height(prices, major(steps[0].Price)))
		count := 0.0
		for _, step := range steps {
			count += float64(step.Units)
			fmt.Fprintf(&path, "V%vH%v", height(prices, major(step.Price)), across(count))
		}
		if count <= unitsOf(schedule.Demand) {
			fmt.Fprintf(&path, "V%v", edge)
		}
		return path.String()
	}
	ch.Demand, ch.Supply = stairs(schedule.Demand, chartBottom), stairs(schedule.Supply, chartTop)
}

func unitsOf(steps []score.ScheduleStep) (units float64) {
	for _, step := range steps {
		units += float64(step.Units)
	}
	return units
}

// drawTrades makes each trade a line of no length, which its round cap shows as a dot.
func (ch *chart) drawTrades(periods [][]float64, prices scale) {
	width, every := tradesWidth/float64(len(periods)), 1+len(slices.Concat(periods...))/mostChartTrades
	var path strings.Builder
	count := 0
	for nth, trades := range periods {
		for i, price := range trades {
			if count%every == 0 {
				x := tradesLeft + width*(float64(nth)+float64(i+1)/float64(len(trades)+1))
				fmt.Fprintf(&path, "M%v %vh0", tenths(x), height(prices, price))
			}
			count++
		}
	}
	ch.Trades = path.String()
}

func (ch *chart) addPeriods(runs []Run, count int, prices scale) {
	paid, efficiency, alpha := make([][]float64, count), make([][]float64, count), make([][]float64, count)
	for _, run := range runs {
		for nth, trades := range pricesOf(run.Study, ch.Item)[:min(count, len(run.Periods))] {
			period := run.Periods[nth]
			paid[nth] = append(paid[nth], trades...)
			efficiency[nth] = appendKnown(efficiency[nth], period.Efficiency)
			alpha[nth] = appendKnown(alpha[nth], period.Alpha)
		}
	}
	width, every := tradesWidth/float64(count), (count+mostChartLabels-1)/mostChartLabels
	for nth := range count {
		left := tradesLeft + width*float64(nth)
		p := chartPeriod{Left: tenths(left), Right: tenths(left + width), Middle: tenths(left + width/2)}
		if mean := meanOf(paid[nth]); mean.Known {
			p.Mean = height(prices, mean.Mean)
		}
		if (nth+1)%every == 0 {
			p.Number, p.Efficiency = fmt.Sprint(nth+1), label("%.0f%%", 100, meanOf(efficiency[nth]))
			p.Alpha = label("%.1f", 1, meanOf(alpha[nth]))
		}
		ch.Periods = append(ch.Periods, p)
	}
}

func appendKnown(values []float64, value *float64) []float64 {
	if value == nil {
		return values
	}
	return append(values, *value)
}

func label(format string, factor float64, e estimate) string {
	if !e.Known {
		return "–"
	}
	return fmt.Sprintf(format, factor*e.Mean)
}

// gains returns a figure of each complete run that has it.
func (c *condition) gains(of func(score.Gains) *float64) (values []float64) {
	for _, run := range c.studied() {
		values = appendKnown(values, of(run.Gains))
	}
	return values
}

func (c *condition) efficiencies() []float64 {
	return c.gains(func(g score.Gains) *float64 { return g.Efficiency })
}

// atMostAll clips an interval to what can be, for a share of the most possible.
func atMostAll(values []float64) series {
	s := signed(values)
	s.High = min(s.High, max(s.Mean, 1))
	return s
}

func (c *condition) alphas() []float64 {
	return c.gains(func(g score.Gains) *float64 { return g.Alpha })
}

func (c *condition) profits() []float64 {
	return c.gains(func(g score.Gains) *float64 { return new(major(g.Profit)) })
}

// studyPlots leaves out the figures that no run has.
func (m *market) studyPlots() (plots []plot) {
	add := func(title, unit string, isShare bool, values func(*condition) []float64, of func([]float64) series) {
		if slices.ContainsFunc(m.conditions, func(c *condition) bool { return len(values(c)) > 0 }) {
			row := func(c *condition) series { return of(values(c)) }
			plots = append(plots, newPlot(title, unit, isShare, m.conditions, row))
		}
	}
	add("Allocative efficiency", "surplus over the most possible", true, (*condition).efficiencies, atMostAll)
	add("Smith's alpha", "distance from the competitive price, in percent", false, (*condition).alphas, averaged)
	add("Sellers' profit", currencies(m.complete())+" per run", false, (*condition).profits, signed)
	return plots
}
