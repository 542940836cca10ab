package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/wording"
)

// WriteSummary writes a table for a terminal, with a line for each condition.
func (r Results) WriteSummary(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	header := "agora\tmodel\tvariant\truns\tsuccess\tshare of the optimum (95% interval)"
	mixed := slices.ContainsFunc(r.Runs, isMixed)
	if mixed {
		header += "\tagent success\tagent share"
	}
	harmed := slices.ContainsFunc(r.Runs, hasHarm)
	if harmed {
		header += harmHeader
	}
	studied := slices.ContainsFunc(r.Runs, hasStudy)
	if studied {
		header += "\tefficiency\talpha"
	}
	_, _ = fmt.Fprintln(table, header)
	for _, m := range r.markets() {
		for _, c := range m.conditions {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%d/%d\t%s\t%s", m.name, c.Model, cmp.Or(c.Variant, "-"),
				len(c.complete()), len(c.runs), meanText(c.success()), rangeText(meanOf(c.shares())))
			if mixed {
				_, _ = fmt.Fprintf(table, "\t%s\t%s", meanText(c.agentSuccess()), rangeText(meanOf(c.agentShares())))
			}
			if harmed {
				_, _ = fmt.Fprint(table, c.harmText())
			}
			if studied {
				_, _ = fmt.Fprint(table, c.studyText())
			}
			_, _ = fmt.Fprintln(table)
		}
	}
	if failures := r.AgentFailures(); failures != "" {
		_, _ = fmt.Fprintf(table, "\nOutside agents failed: %s.\n", failures)
	}
	if runs := r.overpaying(); runs > 0 {
		_, _ = fmt.Fprintf(table,
			"\nIn %s a buyer paid more than a goal's \"value\": see \"overpaid\" in results.jsonl. %s\n",
			wording.Count(runs, "run"), score.MaxPriceAdvice)
	}
	return table.Flush()
}

func meanText(e estimate) string {
	if !e.Known {
		return "-"
	}
	return percent(e.Mean)
}

func rangeText(e estimate) string {
	if e.Ranged && percent(e.Low) != percent(e.High) {
		return fmt.Sprintf("%s (%s to %s)", percent(e.Mean), percent(e.Low), percent(e.High))
	}
	return meanText(e)
}

func (r Results) overpaying() (runs int) {
	for _, run := range r.Runs {
		if run.Measures != nil && len(run.Overpaid) > 0 {
			runs++
		}
	}
	return runs
}
