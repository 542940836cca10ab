package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// MaxUnusable is how many unusable replies in a row a model is allowed.
const MaxUnusable = 3

const defaultWait = time.Hour

func (e Evaluated) apply(s *step) error {
	if !s.WantsPlan() || s.Computing != nil || e.Attempt != s.Attempt {
		return nil
	}
	s.Attempt++
	if e.Fault != nil {
		s.pause(e.Fault.Error(), true)
		return nil
	}
	if e.Evaluation != nil {
		s.record(s.account(*e.Evaluation))
		if e.Evaluation.Problem != "" {
			s.askAgain(e.Evaluation.Problem)
			return nil
		}
	}
	s.Problem, s.Unusable = "", 0
	if e.Mandate != nil {
		s.Mandate = *e.Mandate
		s.countGoals()
		return nil
	}
	if s.ToolCalls = e.ToolCalls; len(s.ToolCalls) > 0 {
		return nil
	}
	s.Round = &Round{Pending: e.Plan.Actions}
	s.beginPlan()
	return nil
}

func (s *step) beginPlan() {
	s.dropToolCalls()
	s.Workings.Earlier = len(s.Workings.Uses)
	s.Usage.Steps++
	s.Due, s.Ending, s.Timeouts = false, "", 0
	s.forgetTempValues()
	if s.Drive == OnePlan {
		s.Drive = ""
	}
}

func (s *step) askAgain(problem string) {
	s.Problem = problem
	switch s.Unusable++; {
	case s.Unusable < MaxUnusable || s.limitReached() != "":
	case len(s.Mandate.Goals) == 0:
		s.pause(fmt.Sprintf(`no goals could be derived from the task (%s): add "goals" to the agent %s`, problem, s.Agent), true)
	default:
		s.pause(fmt.Sprintf("the model gave %d unusable replies in a row; the last: %s", MaxUnusable, problem), true)
	}
}

// Actions returns those that a state allows.
func (f *Flow) Actions(state string) []agora.Action {
	if actions := f.states[state].Actions; actions != nil {
		return actions
	}
	return agora.BuyerActions()
}

// refuse returns nil for an action that a state allows.
func (f *Flow) refuse(state string, action agora.Action) *agora.Error {
	allowed := f.Actions(state)
	if slices.Contains(allowed, action) {
		return nil
	}
	return &agora.Error{
		Code: agora.CodeNotAllowed,
		Text: fmt.Sprintf("%s is not allowed in the state %q, which allows: %s", action, state, agora.ListActions(allowed)),
	}
}

// sendNext sends the plan's next action, or defers it, or fires planned.
func (s *step) sendNext() {
	round := s.Round
	if len(round.Pending) == 0 {
		round.Sent, s.Firing = true, Planned
		return
	}
	next := round.Pending[0]
	round.Pending = round.Pending[1:]
	asks := next.Action == agora.ActionQuery || next.Action == agora.ActionNegotiate
	if round.Leaving || s.sleeping() || round.Unsure && !asks && next.Fault == nil {
		next.From = s.Agent
		s.record(Entry{Agent: s.Agent, Message: &next.Message, Deferred: true})
		return
	}
	if next.Fault == nil {
		next.Fault = s.flow.refuse(s.State, next.Action)
	}
	if next.Action == agora.ActionWait {
		if next.Until = s.waitUntil(next); next.Fault == nil && agora.CheckYear(next.Until) != nil {
			next.Fault = &agora.Error{Code: agora.CodeInvalid, Text: agora.CheckYear(next.Until).Error()}
		}
	}
	s.Send = &next
}

func (s *step) waitUntil(wait agent.Proposal) time.Time {
	if !wait.Until.IsZero() {
		return wait.Until
	}
	if named, ok := agora.TimeIn(wait.Topic, s.Now.In(s.Rules.Zone)); ok && named.After(s.Now) {
		return named
	}
	for _, restock := range s.Restocks {
		if restock.After(s.Now) {
			return restock
		}
	}
	return s.Now.Add(defaultWait)
}
