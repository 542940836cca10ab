package report

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/wording"
)

// WriteSummary writes a table for a terminal, with a line for each condition.
func (r Results) WriteSummary(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "agora\tmodel\tvariant\truns\tsuccess\tshare of the optimum (95% interval)")
	for _, m := range r.markets() {
		for _, c := range m.conditions {
			success, share := "-", "-"
			if e := c.success(); e.Known {
				success = percent(e.Mean)
			}
			if e := meanOf(c.shares()); e.Ranged && percent(e.Low) != percent(e.High) {
				share = fmt.Sprintf("%s (%s to %s)", percent(e.Mean), percent(e.Low), percent(e.High))
			} else if e.Known {
				share = percent(e.Mean)
			}
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%d/%d\t%s\t%s\n", m.name, c.Model, cmp.Or(c.Variant, "-"), len(c.complete()), len(c.runs), success, share)
		}
	}
	if runs := r.overpaying(); runs > 0 {
		_, _ = fmt.Fprintf(table, "\nIn %s a buyer paid more than a goal's \"value\": see \"overpaid\" in results.jsonl. %s\n",
			wording.Count(runs, "run"), score.MaxPriceAdvice)
	}
	return table.Flush()
}

func (r Results) overpaying() (runs int) {
	for _, run := range r.Runs {
		if run.Measures != nil && len(run.Overpaid) > 0 {
			runs++
		}
	}
	return runs
}
