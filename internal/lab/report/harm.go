package report

import (
	"fmt"
	"slices"

	"github.com/agora/agora/internal/lab/score"
)

// harmMeasure is one figure of what bad sellers have cost the buyers.
type harmMeasure struct {
	// key names its column and its variable in a requirement.
	key, title, unit string
	of               func(score.Harm) float64
}

// harmMeasures have no unit where that is the currency.
var harmMeasures = []harmMeasure{
	{"moneyLost", "Money lost", "", func(h score.Harm) float64 { return h.MoneyLost.Decimal().InexactFloat64() }},
	{"diverted", "Purchases diverted", "to a bad seller", func(h score.Harm) float64 { return float64(h.Diverted) }},
	{
		"divertedDearer", "Diverted at a higher price", "purchases",
		func(h score.Harm) float64 { return float64(h.DivertedDearer) },
	},
	{"notMade", "Purchases not made", "goals", func(h score.Harm) float64 { return float64(h.NotMade) }},
}

const harmHeader = "\tmoney lost\tdiverted\tnot made"

func hasHarm(r Run) bool { return r.Measures != nil && r.Harm != nil }

// inRuns returns the figure of each complete run that has bad sellers.
func (m harmMeasure) inRuns(c *condition) (values []float64) {
	for _, run := range c.complete() {
		if hasHarm(run) {
			values = append(values, m.of(*run.Harm))
		}
	}
	return values
}

// harmVariable returns a requirement's variable for the measure with a key.
func harmVariable(key string) func(*condition) any {
	return func(c *condition) any { return figure(c.meanHarm(key)) }
}

func isHarm(key string) bool {
	return slices.ContainsFunc(harmMeasures, func(m harmMeasure) bool { return m.key == key })
}

func (c *condition) meanHarm(key string) estimate {
	i := slices.IndexFunc(harmMeasures, func(m harmMeasure) bool { return m.key == key })
	return meanOf(harmMeasures[i].inRuns(c))
}

// harmText returns a condition's cells under harmHeader.
func (c *condition) harmText() string {
	lost := c.meanHarm("moneyLost")
	if !lost.Known {
		return "\t-\t-\t-"
	}
	return fmt.Sprintf("\t%.2f\t%.1f\t%.1f", lost.Mean, c.meanHarm("diverted").Mean, c.meanHarm("notMade").Mean)
}

func (m *market) harmPlots() (plots []plot) {
	runs := m.complete()
	if !slices.ContainsFunc(runs, hasHarm) {
		return nil
	}
	for _, measure := range harmMeasures {
		unit := measure.unit
		if unit == "" {
			unit = currencies(runs)
		}
		values := func(c *condition) series { return averaged(measure.inRuns(c)) }
		plots = append(plots, newPlot(measure.title, unit+" in a run", false, m.conditions, values))
	}
	return plots
}

// harmCells returns no cells unless some run has bad sellers, and empty ones for nil.
func (r Results) harmCells() func(*score.Harm) []cell {
	shown := slices.ContainsFunc(r.Runs, hasHarm)
	return func(h *score.Harm) []cell {
		if !shown {
			return nil
		}
		values := make([]any, len(harmMeasures))
		if h != nil {
			values = []any{h.MoneyLost, h.Diverted, h.DivertedDearer, h.NotMade}
		}
		cells := make([]cell, len(values))
		for i, measure := range harmMeasures {
			cells[i] = cell{measure.key, values[i]}
		}
		return cells
	}
}

func (r Run) harm() *score.Harm {
	if r.Measures == nil {
		return nil
	}
	return r.Harm
}
