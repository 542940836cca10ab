package engine

import (
	"strings"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Confirmation is a person's word on the goals that were read from a task. The zero value accepts them as they are.
type Confirmation struct {
	// Goals, if there are any, replace those that were read.
	Goals []agora.Goal
	// Budget and Deadline, if set, are as if the task had named them.
	Budget   *agora.Money
	Deadline time.Time
	// Drive says how far the conversation is to go then. With none it waits for the next Call.
	Drive Drive
}

// Unconfirmed reports whether the conversation waits for a Confirmation.
func (c *Conversation) Unconfirmed() bool {
	return !c.Finished && c.Mandate.ConfirmGoals && c.Mandate.Reading != nil && !c.Mandate.Reading.Confirmed
}

// takeMandate completes the mandate. A reading that has to be confirmed does not bind until it is, so that a person
// can still correct its budget and deadline. One with a question that nobody will answer ends the mission.
func (s *step) takeMandate(m agent.Mandate) {
	s.Mandate = m
	switch {
	case m.Reading == nil || s.Unconfirmed():
	case len(m.Reading.Questions) > 0:
		s.end(EndedByQuestion)
	default:
		s.Mandate = m.WithReading(*m.Reading)
	}
	s.countGoals()
}

func (answer Confirmation) apply(s *step) error {
	if !s.Unconfirmed() {
		return agora.Errorf(agora.CodeConflict, "%s has no goals that wait to be confirmed", s.Agent)
	}
	read := *s.Mandate.Reading
	read.Questions, read.Confirmed = nil, true
	if len(answer.Goals) > 0 {
		read.Goals = answer.Goals
	}
	if answer.Budget != nil {
		read.Budget = answer.Budget
	}
	if !answer.Deadline.IsZero() {
		read.Deadline = answer.Deadline
	}
	own := s.Mandate.Budget
	switch {
	case len(read.Goals) == 0:
		return agora.Errorf(agora.CodeInvalid, `no goals were read from the task of %s: give "goals"`, s.Agent)
	case read.Budget == nil && own == nil:
		return agora.Errorf(agora.CodeInvalid, `no budget was read from the task of %s: give "budget"`, s.Agent)
	case answer.Budget != nil && own != nil && !own.Unlimited && answer.Budget.Compare(own.Limit) > 0:
		return agora.Errorf(agora.CodeInvalid, "budget: it cannot be above the %s that %s has", s.Budget(), s.Agent)
	}
	confirmed := s.Mandate
	confirmed.Reading = &read
	s.takeMandate(confirmed)
	return Call{answer.Drive}.apply(s)
}

func (c *Conversation) questions() string { return strings.Join(c.Mandate.Reading.Questions, " ") }

func (c *Conversation) unconfirmedReason() string {
	if len(c.Mandate.Reading.Questions) > 0 {
		return "waiting for an answer: " + c.questions()
	}
	return "waiting for its goals to be confirmed"
}

// withReading adds what was read from the task to a summary.
func (s Summary) withReading(c *Conversation) Summary {
	read := c.Mandate.Reading
	if read == nil {
		return s
	}
	s.DerivedGoals, s.DerivedBudget, s.DerivedDeadline = read.Goals, read.Budget, read.Deadline
	s.Questions, s.Dropped = read.Questions, read.Dropped
	s.Unconfirmed, s.Confirmed = c.Unconfirmed(), read.Confirmed
	return s
}

// takeReading keeps the goals that a file's receipts were bought for. The task is read again if they
// were not settled, or if it has the only budget, since a file may tighten a budget but never give one.
func (c *Conversation) takeReading(from Summary) {
	settled := len(from.DerivedGoals) > 0 && len(from.Questions) == 0 && !from.Unconfirmed
	if !c.Mandate.BuiltinPlanner || !settled || c.Mandate.Budget == nil {
		return
	}
	c.Mandate = c.Mandate.WithReading(agent.Reading{
		Goals:  from.DerivedGoals[:min(len(from.DerivedGoals), agora.MaxGoals)],
		Budget: from.DerivedBudget, Deadline: from.DerivedDeadline, Dropped: from.Dropped, Confirmed: from.Confirmed,
	})
}
