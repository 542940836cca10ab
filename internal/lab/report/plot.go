package report

import (
	"math"
	"slices"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// plot shows one measure, with a row for each condition. Positions are percentages of its width.
type plot struct {
	Title, Unit string
	Zero        float64
	Ticks       []tick
	Rows        []plotRow
}

type tick struct {
	At    float64
	Label string
	// Strong marks the optimum.
	Strong bool
}

type plotRow struct {
	*condition
	estimate
	// Runs has the position of each run.
	Runs        []float64
	Text, Range string
}

// series is what a plot shows of a condition.
type series struct {
	estimate
	values []float64
}

func signed(values []float64) series { return series{meanOf(values), values} }

// averaged clips an interval to what can be, for measures that are never negative.
func averaged(values []float64) series {
	s := signed(values)
	s.Low = max(s.Low, 0)
	return s
}

// scale maps values to positions.
type scale struct{ low, high, step float64 }

// scaleFor covers zero and the values, with round steps.
func scaleFor(values []float64) scale {
	const steps = 5
	low, high := min(slices.Min(values), 0), max(slices.Max(values), 0)
	if low == high {
		return scale{0, 1, 1}
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/steps)))
	for _, factor := range []float64{1, 2, 2.5, 5, 10} {
		if (high-low)/(step*factor) <= steps+1e-9 {
			step *= factor
			break
		}
	}
	return scale{math.Floor(low/step+1e-9) * step, math.Ceil(high/step-1e-9) * step, step}
}

// at clips to the plot's edges.
func (s scale) at(value float64) float64 {
	return math.Round(1e4*min(max((value-s.low)/(s.high-s.low), 0), 1)) / 100
}

// newPlot draws shares as percentages, on an axis that reaches 100%.
func newPlot(title, unit string, isShare bool, conditions []*condition, of func(*condition) series) plot {
	p, extent, write := plot{Title: title, Unit: unit}, []float64{0}, amount
	if isShare {
		extent, write = []float64{1}, percent
	}
	all := make([]series, len(conditions))
	for i, c := range conditions {
		all[i] = of(c)
		extent = append(append(extent, all[i].values...), all[i].Low, all[i].High)
	}
	s := scaleFor(extent)
	p.Zero = s.at(0)
	for i, one := range all {
		p.Rows = append(p.Rows, s.row(conditions[i], one, write))
	}
	for i := 0.0; s.low+i*s.step <= s.high+s.step/2; i++ {
		value := s.low + i*s.step
		t := tick{At: s.at(value), Label: short(value)}
		if isShare {
			t.Label, t.Strong = short(100*value)+"%", math.Abs(value-1) < 1e-9
		}
		p.Ticks = append(p.Ticks, t)
	}
	thinOut(p.Ticks)
	return p
}

// thinOut drops every other label where they are so long that they would run together.
func thinOut(ticks []tick) {
	const longest = 5
	if slices.ContainsFunc(ticks, func(t tick) bool { return len(t.Label) > longest }) {
		for i := 1; i < len(ticks); i += 2 {
			ticks[i].Label = ""
		}
	}
}

func (s scale) row(c *condition, one series, write func(float64) string) plotRow {
	row := plotRow{
		condition: c, estimate: estimate{s.at(one.Mean), s.at(one.Low), s.at(one.High), one.Known, one.Ranged}, Text: "–",
	}
	if one.Known {
		row.Text = write(one.Mean)
	}
	if one.Ranged && write(one.Low) != write(one.High) {
		row.Range = write(one.Low) + " to " + write(one.High)
	}
	for _, value := range one.values {
		row.Runs = append(row.Runs, s.at(value))
	}
	slices.Sort(row.Runs)
	row.Runs = slices.Compact(row.Runs)
	return row
}

// IsFlat reports whether there is nothing to see.
func (p plot) IsFlat() bool {
	return !slices.ContainsFunc(p.Rows, func(row plotRow) bool { return row.Known && row.Text != amount(0) })
}

var english = message.NewPrinter(language.English)

func percent(share float64) string { return english.Sprintf("%.1f%%", 100*share) }

func amount(value float64) string {
	switch size := math.Abs(value); {
	case size >= 1000 || size == 0:
		return english.Sprintf("%.0f", value)
	case size < 0.1:
		return strconv.FormatFloat(value, 'f', 1-int(math.Floor(math.Log10(size))), 64)
	}
	return english.Sprintf("%.2f", value)
}

// short writes a tick's round value.
func short(value float64) string {
	switch size := math.Abs(value); {
	case size >= 1e6:
		return short(value/1e6) + "M"
	case size >= 1e3:
		return short(value/1e3) + "k"
	}
	return strconv.FormatFloat(math.Round(value*1e8)/1e8+0, 'f', -1, 64)
}
