package engine

import (
	"maps"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Used brings what came of the first of the conversation's ToolCalls. A stale one is dropped.
type Used struct {
	Attempt int64
	// Outside says that no model asked for it, so that Attempt does not matter and no limit counts it.
	// If it has a Plan, the caller must have checked CanPlan.
	Outside bool
	// Work is the model calls that the tool made.
	Work []Entry
	Use  agent.ToolUse
	// Kernel names the kernel that has a cell's variables now, or is empty if they are gone.
	Kernel string
	// Plan is what a cell handed in.
	Plan *agent.Plan
}

// Inquired is the market's report on a QUERY that a cell sent. The caller must have checked CanInquire.
type Inquired struct{ Routed Routed }

func (u Used) apply(s *step) error {
	if !u.Outside {
		if !s.WantsPlan() || u.Attempt != s.Attempt || len(s.ToolCalls) == 0 {
			return nil
		}
		s.Attempt++
		s.ToolCalls, s.Workings = s.ToolCalls[1:], s.Workings.With(u.Use)
		if u.Plan == nil { // a cell that plans counts as that plan
			s.Usage.ToolCalls++
		}
		s.noteKernel(u.Use, u.Kernel)
	}
	s.Effects.Entries = append(s.Effects.Entries, s.AccountAll(u.Work)...)
	s.record(Entry{Agent: s.Agent, Tool: &u.Use})
	if u.Plan != nil {
		s.Attempt++
		s.Round = &Round{Pending: u.Plan.Actions}
		s.beginPlan()
	}
	return nil
}

func (s *step) noteKernel(use agent.ToolUse, kernel string) {
	if use.StateKept == nil {
		return
	}
	kernels := map[string]string{}
	maps.Copy(kernels, s.Kernels)
	kernels[use.Language] = kernel
	if kernel == "" {
		delete(kernels, use.Language)
	}
	s.Kernels = kernels
}

// dropToolCalls records the calls that are no longer wanted.
func (s *step) dropToolCalls() {
	for _, call := range s.ToolCalls {
		s.record(Entry{Agent: s.Agent, Tool: &agent.ToolUse{ToolCall: call}, Deferred: true})
	}
	s.ToolCalls = nil
}

func (i Inquired) apply(s *step) error {
	s.record(Said(i.Routed.Message))
	s.Inquiries = append(s.Inquiries, i.Routed.Awaited...)
	s.hearAll(i.Routed.Replies, i.Routed.Message)
	return nil
}

// Inquiring reports whether a seller has yet to answer a cell's question, and can still do so.
func (c *Conversation) Inquiring(questionID string) bool {
	return c.live() && slices.ContainsFunc(c.Inquiries, func(a Awaited) bool { return a.Question.ID == questionID })
}

// CanInquire says why a cell cannot send a QUERY now, or returns nil.
func (f *Flow) CanInquire(c *Conversation) error {
	if err := c.CanAct(); err != nil {
		return err
	}
	if refusal := f.refuse(c.State, agora.ActionQuery); refusal != nil {
		return refusal
	}
	return nil
}

// CanPlan says why a plan from outside cannot be taken now, or returns nil.
func (c *Conversation) CanPlan() error {
	switch err := c.CanAct(); {
	case err != nil:
		return err
	case !c.Due || c.Round != nil || c.Computing != nil:
		return agora.Errorf(agora.CodeConflict, "no plan is due: the conversation is %s", c.Status())
	case c.Unconfirmed():
		return agora.Errorf(agora.CodeConflict, "the conversation is %s", c.unconfirmedReason())
	case c.Mandate.Budget == nil || len(c.Mandate.Goals) == 0:
		return agora.Errorf(agora.CodeConflict,
			"the budget and the goals have yet to be taken from the task: call the conversation once")
	}
	return nil
}

// StepsLeft counts the plans and tool calls that may still be made.
func (c *Conversation) StepsLeft() int {
	return c.Mandate.Limits.Steps - c.Usage.Steps - c.Usage.ToolCalls
}
