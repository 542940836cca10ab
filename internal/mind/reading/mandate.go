package reading

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// IsDue reports whether a buyer's task has yet to be read. A buyer that was given goals, and may see them, needs no
// reading.
func IsDue(m agent.Mandate) bool {
	return m.Reading == nil && (len(m.Goals) == 0 || m.ScoreOnly || m.Derived["goals"] != "")
}

// hidesGoals reports whether a mandate has goals that score, beside those that were read.
func hidesGoals(m agent.Mandate) bool { return m.ScoreOnly && m.Reading != nil }

// ShoppersMandate returns the mandate that the built-in buyer has: with the goals that were read, and none that are
// hidden.
func ShoppersMandate(m agent.Mandate) agent.Mandate {
	if hidesGoals(m) {
		m.Goals, m.ScoreOnly = m.Reading.Goals, false
	}
	return m
}

// ShoppersView returns a buyer's view with its ShoppersMandate.
func ShoppersView(v agent.View) agent.View {
	if hidesGoals(v.Mandate) {
		v.Mandate = ShoppersMandate(v.Mandate)
		v.Met = agora.Progress(v.Mandate.Goals, v.Receipts)
		v.Rules.Detailed = v.Rules.Detailed || slices.ContainsFunc(v.Mandate.Goals, agora.Goal.Detailed)
	}
	return v
}

// AllGoals returns the goals that a buyer's receipts are counted toward, hidden or read.
func AllGoals(m agent.Mandate) []agora.Goal {
	if hidesGoals(m) {
		return slices.Concat(m.Goals, m.Reading.Goals)
	}
	return m.Goals
}
