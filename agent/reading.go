package agent

import (
	"time"

	"github.com/agora/agora/agora"
)

// Reading is what a task asks for, as a model has read it and code has checked it. It is never edited.
type Reading struct {
	// Goals are only a proposal while there are Questions.
	Goals []agora.Goal `json:"goals"`
	// Budget is the most that the task allows in all, and Deadline its last time, if it names them.
	Budget   *agora.Money `json:"budget,omitempty"`
	Deadline time.Time    `json:"deadline,omitzero"`
	// Questions are for a person to answer before anything is bought.
	Questions []string `json:"questions"`
	// Dropped says what was left out of the goals, and why.
	Dropped []string `json:"dropped"`
	// Confirmed says that a person has confirmed the goals, or put these in their place.
	Confirmed bool `json:"confirmed,omitempty"`
}

// WithReading returns the mandate with what was read from its task. The task can only tighten the budget and the
// deadline. Goals that are there to score stay, and any others are replaced.
func (m Mandate) WithReading(r Reading) Mandate {
	if len(m.Goals) == 0 || m.Derived["goals"] != "" {
		m = m.marked("goals", "model")
		m.Goals, m.ScoreOnly = r.Goals, false
	}
	if r.Budget != nil && (m.Budget == nil || m.Budget.Unlimited || r.Budget.Compare(m.Budget.Limit) < 0) {
		m = m.marked("budget", "code")
		m.Budget = &agora.Budget{Limit: *r.Budget}
	}
	if !agora.Earliest(m.Deadline, r.Deadline).Equal(m.Deadline) {
		m = m.marked("deadline", "code")
		m.Deadline = r.Deadline
	}
	m.Reading = &r
	return m
}
