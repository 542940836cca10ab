package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/lab/score"
)

// figure is one measure of a run. It is shown with the places that its value has.
type figure struct {
	name  string
	value decimal.Decimal
}

func figuresOf(run simulationResult) []figure {
	var goalsMet, calls int
	var spent agora.Money
	for _, buyer := range run.Buyers {
		goalsMet += buyer.GoalsMet
		calls += buyer.Calls
		spent = spent.Add(buyer.Spent)
	}
	figures := []figure{count("Goals met", goalsMet), amount("Spent", spent)}
	if run.Valued != score.NoneValued {
		figures = append(figures, amount("Welfare", run.Welfare), amount("Optimum", run.Optimum))
	}
	if run.Share != nil {
		figures = append(figures, percent("Share of the optimum (%)", *run.Share))
	}
	if run.Study != nil {
		figures = append(figures, amount("Sellers' profit", run.Profit), amount("Surplus", run.Surplus))
	}
	if run.Study != nil && run.Efficiency != nil {
		figures = append(figures, percent("Efficiency (%)", *run.Efficiency))
	}
	return append(figures, count("Buyers' model calls", calls))
}

func count(name string, n int) figure { return figure{name, decimal.NewFromInt(int64(n))} }

func amount(name string, m agora.Money) figure { return figure{name, m.Decimal()} }

func percent(name string, part float64) figure {
	return figure{name, decimal.NewFromFloatWithExponent(100*part, -1)}
}

// printFigures prints the figures that both runs have.
func printFigures(out io.Writer, original, fork []figure) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "\tOriginal\tFork\tChange")
	for _, before := range original {
		i := slices.IndexFunc(fork, func(f figure) bool { return f.name == before.name })
		if i < 0 {
			continue
		}
		after := fork[i].value
		places := -min(before.value.Exponent(), after.Exponent(), 0)
		change := after.Sub(before.value).StringFixed(places)
		if after.GreaterThan(before.value) {
			change = "+" + change
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n",
			before.name, before.value.StringFixed(places), after.StringFixed(places), change)
	}
	return table.Flush()
}
