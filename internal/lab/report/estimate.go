package report

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const confidence = 0.95

// estimate is a mean with its confidence interval.
type estimate struct {
	Mean, Low, High float64
	// Known is false without data, and Ranged without enough for an interval.
	Known, Ranged bool
}

// meanOf takes Student's t interval, for values that are each an independent run.
func meanOf(values []float64) estimate {
	n := float64(len(values))
	switch n {
	case 0:
		return estimate{}
	case 1:
		return estimate{values[0], values[0], values[0], true, false}
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	margin := studentsT(n) * stat.StdErr(deviation, n)
	return estimate{mean, mean - margin, mean + margin, true, true}
}

func studentsT(runs float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: runs - 1}.Quantile((1 + confidence) / 2)
}

var normalZ = distuv.UnitNormal.Quantile((1 + confidence) / 2)

// count is how many of one run's missions or purchases were of some kind.
type count struct{ hits, trials int }

// proportionOf takes Wilson's interval, which stays honest at none and at all.
func proportionOf(runs []count) estimate {
	runs = slices.DeleteFunc(slices.Clone(runs), func(c count) bool { return c.trials == 0 })
	if len(runs) == 0 {
		return estimate{}
	}
	var all count
	for _, run := range runs {
		all = count{all.hits + run.hits, all.trials + run.trials}
	}
	p, n, z := float64(all.hits)/float64(all.trials), effectiveTrials(runs, all), normalZ
	centre, margin, scale := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)), 1+z*z/n
	return estimate{p, max(0, (centre-margin)/scale), min(1, (centre+margin)/scale), true, true}
}

// effectiveTrials is how many independent trials the runs are worth (after Korn and Graubard):
// no more than there were, and no fewer than one a run. A run's buyers share one market and
// one order of arrival, so a hundred purchases can be a single throw of the dice.
func effectiveTrials(runs []count, all count) float64 {
	k, n, p := float64(len(runs)), float64(all.trials), float64(all.hits)/float64(all.trials)
	var squares float64
	for _, run := range runs {
		squares += math.Pow(float64(run.hits)-p*float64(run.trials), 2)
	}
	if k == 1 || squares == 0 {
		return n
	}
	variance := k / (k - 1) * squares / (n * n)
	return max(k, min(n, p*(1-p)/variance*math.Pow(normalZ/studentsT(k), 2)))
}
