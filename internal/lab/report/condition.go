package report

import (
	"cmp"
	"slices"
)

// condition is the runs that differ only in their seeds.
type condition struct {
	Model, Variant string
	runs           []Run
}

// market is the conditions of one agora. Sums of money compare only within it.
type market struct {
	name       string
	conditions []*condition
}

// markets groups the runs, in the order of the grid.
func (r Results) markets() (all []*market) {
	byKey := map[Key]*condition{}
	for _, run := range r.Runs {
		i := slices.IndexFunc(all, func(m *market) bool { return m.name == run.Agora })
		if i < 0 {
			i, all = len(all), append(all, &market{name: run.Agora})
		}
		key := Key{Agora: run.Agora, Model: run.Model, Variant: run.Variant}
		if byKey[key] == nil {
			byKey[key] = &condition{Model: run.Model, Variant: run.Variant}
			all[i].conditions = append(all[i].conditions, byKey[key])
		}
		byKey[key].runs = append(byKey[key].runs, run)
	}
	return all
}

func (c *condition) complete() []Run {
	return slices.DeleteFunc(slices.Clone(c.runs), func(r Run) bool { return r.Status != Complete })
}

func (m *market) complete() (runs []Run) {
	for _, c := range m.conditions {
		runs = append(runs, c.complete()...)
	}
	return runs
}

func (c *condition) shares() (shares []float64) {
	for _, run := range c.complete() {
		if run.Share != nil {
			shares = append(shares, *run.Share)
		}
	}
	return shares
}

func (c *condition) success() estimate {
	var counts []count
	for _, run := range c.complete() {
		counts = append(counts, count{run.successes(run.Missions), len(run.Missions)})
	}
	return proportionOf(counts)
}

// perBuyer returns each complete run's total, divided among its buyers.
func (c *condition) perBuyer(total func(Run) float64) (values []float64) {
	for _, run := range c.complete() {
		values = append(values, total(run)/float64(cmp.Or(len(run.Missions), 1)))
	}
	return values
}
