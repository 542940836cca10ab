package engine

import (
	"fmt"

	"github.com/agora/agora/internal/wording"
)

// Ending says why ended fired. It is the value of $reason.
type Ending string

// The endings.
const (
	EndedByLeave    Ending = "leave"
	EndedByTimeout  Ending = "timeout"
	EndedByDeadline Ending = "deadline"
	EndedBySteps    Ending = "steps"
	EndedByTokens   Ending = "tokens"
	EndedByStall    Ending = "stalled"
	// EndedByQuestion is for a task that could not be read without a person.
	EndedByQuestion Ending = "unclear"
)

const (
	maxFruitless = 5
	maxTimeouts  = 1000 // between two plans
)

// isLimit reports whether the ending rules out more plans, whatever the flow says.
func (e Ending) isLimit() bool { return e != "" && e != EndedByLeave && e != EndedByTimeout }

func (c *Conversation) limitReached() Ending {
	switch limits := c.Mandate.Limits; {
	case c.StepsLeft() <= 0:
		return EndedBySteps
	case c.Usage.Tokens >= limits.Tokens:
		return EndedByTokens
	case c.Fruitless >= maxFruitless:
		return EndedByStall
	}
	return ""
}

// dropRound records the actions of a plan that is cut short as deferred.
func (s *step) dropRound() {
	if s.Round != nil {
		for _, action := range s.Round.Pending {
			action.From = s.Agent
			s.record(Entry{Agent: s.Agent, Message: &action.Message, Deferred: true})
		}
	}
	s.Round = nil
}

func (s *step) end(ending Ending) {
	s.dropRound()
	s.dropToolCalls()
	if !s.Ending.isLimit() {
		s.Ending = ending
	}
	s.Inquiries, s.Due, s.Firing = nil, false, Ended
	s.Attempt++
}

func (s *step) finish() {
	s.dropRound()
	s.dropToolCalls()
	s.Position = Position{State: s.State, Finished: true, Ending: s.Ending, Reason: s.outcome(), Attempt: s.Attempt + 1}
}

func (s *step) outcome() string {
	if s.State == Success {
		return s.goalReport()
	}
	if s.Ending == EndedByQuestion {
		return "nothing was bought, since the task is unclear: " + s.questions()
	}
	report := s.endingReport(s.Ending) + "; " + s.goalReport()
	if s.Obstacles != "" && !s.allMet() {
		report += " (" + s.Obstacles + ")"
	}
	return report
}

func (c *Conversation) endingReport(ending Ending) string {
	switch ending {
	case EndedByLeave:
		return c.Agent + " left the market"
	case EndedByTimeout:
		return "a state's timeout ended the mission"
	case EndedByDeadline:
		return "the deadline passed"
	case EndedBySteps:
		return fmt.Sprintf("the limit of %s was reached", wording.Count(c.Mandate.Limits.Steps, "step"))
	case EndedByTokens:
		return fmt.Sprintf("the limit of %d tokens was reached", c.Mandate.Limits.Tokens)
	case EndedByStall:
		if c.Timeouts > maxTimeouts {
			return fmt.Sprintf("the limit of %d timeouts without a plan was reached", maxTimeouts)
		}
		return fmt.Sprintf("%d plans in a row changed nothing", maxFruitless)
	}
	return fmt.Sprintf("the flow reached the state %q", c.State)
}
