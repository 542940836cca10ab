package compose

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Setting is what decides whether an agora's agents trade in containers as they do on the server.
type Setting struct {
	Rules       agora.Rules
	HasAuctions bool
	Agents      []*agent.Definition
}

// WhyHosted says why an agent should stay on the server, or returns "" if it can have a container.
func (s Setting) WhyHosted(who *agent.Definition) string {
	mandate := who.Mandate
	switch {
	case s.HasAuctions || s.Rules.Periods != nil:
		return "an agent in a container ignores its strategy in auctions, and a buyer there has only one period"
	case who.Role == agent.Seller:
		return ""
	case len(mandate.Goals) == 0 || mandate.Budget == nil:
		return `a buyer in a container needs "goals" and a "budget" in its file`
	case mandate.Limits.Steps != agent.DefaultSteps && mandate.Limits.Steps < agent.DefaultRemoteSteps:
		return `each message from a container counts as a step, so "limits.steps" would be used up early`
	case s.Rules.Simulated() && !mandate.Deadline.IsZero() && s.hasRival(who):
		return "the simulated clock does not wait for containers, so one buyer could take it past another's deadline"
	}
	return ""
}

func (s Setting) hasRival(buyer *agent.Definition) bool {
	return slices.ContainsFunc(s.Agents, func(who *agent.Definition) bool {
		return who != buyer && who.Role == agent.Buyer
	})
}
