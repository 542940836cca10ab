package engine

import (
	"fmt"
	"slices"

	"github.com/agora/agora/agora"
)

// MaxUnusable is how many unusable replies in a row a model is allowed.
const MaxUnusable = 3

func (e Evaluated) apply(s *step) error {
	if !s.WantsPlan() || s.Computing != nil || e.Attempt != s.Attempt {
		return nil
	}
	s.Attempt++
	if e.Fault != nil {
		if e.Evaluation != nil && e.Evaluation.Error != "" {
			s.record(s.account(*e.Evaluation))
		}
		s.pause(e.Fault.Error(), true)
		return nil
	}
	if e.Evaluation != nil {
		s.record(s.account(*e.Evaluation))
		if e.Evaluation.Problem != "" {
			if e.LastChance && e.Mandate != nil {
				s.Mandate.Draft = e.Mandate.Draft
			}
			s.askAgain(e.Evaluation.Problem, e.LastChance)
			return nil
		}
	}
	s.Problem, s.Unusable = "", 0
	if e.Mandate != nil {
		s.takeMandate(*e.Mandate)
		return nil
	}
	s.ToolCalls = e.ToolCalls
	if len(s.ToolCalls) > 0 {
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

func (s *step) askAgain(problem string, lastChance bool) {
	s.Problem = problem
	s.Unusable++
	if lastChance {
		s.Unusable = max(s.Unusable, MaxUnusable-1)
	}
	switch {
	case s.Unusable < MaxUnusable || s.limitReached() != "":
	case len(s.Mandate.Goals) == 0:
		s.pause(fmt.Sprintf(`no goals could be derived from the task (%s): add "goals" to the agent %s`, problem, s.Agent),
			true)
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

// refuse returns nil for an action that a state allows. A buyer may bid wherever it may buy.
func (f *Flow) refuse(state string, action agora.Action) *agora.Error {
	allowed := f.Actions(state)
	if slices.Contains(allowed, action) || action == agora.ActionBid && slices.Contains(allowed, agora.ActionBuy) {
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
		until, err := s.waitUntil(next.Message)
		if len(s.OrderNews) > 0 {
			until = s.Now // to sleep on could accept goods unseen
		}
		next.Until = until
		if next.Fault == nil && err != nil {
			next.Fault = &agora.Error{Code: agora.CodeOf(err), Text: err.Error()}
		}
	}
	s.Send = &next
}
