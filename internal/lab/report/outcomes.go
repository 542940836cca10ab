package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agora/agora/internal/wording"
)

const (
	mostReasons   = 12
	longestReason = 300
)

// tally counts how a condition's missions ended, and the calls that went wrong.
type tally struct {
	*condition
	Complete, Runs                  int
	Outcomes                        []outcomeCount
	UnusableReplies, ProviderFaults int
}

type outcomeCount struct {
	Outcome Outcome
	Count   int
}

// judged returns the runs whose outcomes say something: those that the cap or an interruption cut short do not.
func (c *condition) judged() []Run {
	return slices.DeleteFunc(slices.Clone(c.runs), func(r Run) bool { return r.Status == Unfinished })
}

func (c *condition) tally(outcomes []Outcome) tally {
	t := tally{condition: c, Complete: len(c.complete()), Runs: len(c.runs), Outcomes: make([]outcomeCount, len(outcomes))}
	for i, outcome := range outcomes {
		t.Outcomes[i].Outcome = outcome
		for _, run := range c.judged() {
			t.Outcomes[i].Count += run.Outcomes[outcome]
		}
	}
	for _, run := range c.runs {
		if run.Measures != nil {
			t.UnusableReplies, t.ProviderFaults = t.UnusableReplies+run.UnusableReplies, t.ProviderFaults+run.ProviderFaults
		}
	}
	return t
}

// reason is why some missions of a condition did not succeed.
type reason struct {
	Model, Variant  string
	Outcome         Outcome
	Text, LastWords string
	Count           int
}

// reasons returns the most common ones, and the number of all missions that did not succeed.
func (m *market) reasons() (common []reason, total int) {
	counts := map[reason]int{}
	for _, c := range m.conditions {
		for _, run := range c.judged() {
			for _, mission := range run.Missions {
				if mission.Outcome == Faulted {
					mission.Reason = run.Fault
				}
				if mission.Outcome != Succeeded {
					text, lastWords := wording.Shorten(mission.Reason, longestReason),
						wording.Shorten(mission.LastWords, longestReason)
					counts[reason{c.Model, c.Variant, mission.Outcome, text, lastWords, 0}]++
					total++
				}
			}
		}
	}
	common = slices.SortedFunc(maps.Keys(counts), func(a, b reason) int {
		return cmp.Or(counts[b]-counts[a], slices.Compare(a.words(), b.words()))
	})
	common = common[:min(len(common), mostReasons)]
	for i := range common {
		common[i].Count = counts[common[i]]
	}
	return common, total
}

func (r reason) words() []string {
	return []string{r.Text, r.LastWords, r.Model, r.Variant, string(r.Outcome)}
}
