package engine

import (
	"cmp"
	"maps"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

const (
	// sellerState is the state of a seller's conversation, which follows no flow.
	sellerState = "selling"
	remoteModel = "remote"
)

// Begin returns a new conversation. A buyer's enters the initial state at its first step.
func (f *Flow) Begin(
	agoraName string, rules agora.Rules, who *agent.Definition, mission int64, userValues map[string]any,
) *Conversation {
	c := &Conversation{
		Agora: agoraName, Agent: who.Name, Role: who.Role, Model: who.Model, Mission: mission,
		Spent: rules.Currency.FromMinor(0), Values: userValues,
	}
	if who.Role == agent.Seller {
		c.State = sellerState
		return c
	}
	c.adopt(f, who)
	c.Remote = who.Remote
	if c.Remote {
		c.Model = remoteModel
	}
	return c
}

// Refresh takes up edits to the flow and the agent, as long as the conversation
// has made no plan. From then on it keeps its own, so an edit cannot strand it.
func (f *Flow) Refresh(c *Conversation, who *agent.Definition, now time.Time) {
	if c.Usage.Steps > 0 || len(c.Inquiries) > 0 || c.Finished || c.Remote || c.Busy() || len(c.Receipts)+len(c.Bids) > 0 {
		return
	}
	if c.Mandate.Reading != nil {
		return // a person may have seen these goals
	}
	if deadline := who.Mandate.Deadline; c.Faulted && !deadline.IsZero() && now.After(deadline) {
		return // it stays paused, as Call sees to
	}
	// A pause is what tells the user to edit something, so it starts afresh in any case.
	if c.FlowID != f.id || c.Pause != "" && c.State == f.spec.Initial || c.State == "" {
		c.Position = Position{Attempt: c.Attempt + 1, Restarted: c.Restarted || c.State == f.spec.Initial}
		c.adopt(f, who)
	}
	c.Mandate, c.Met = withDefaultLimits(who.Mandate), make([]bool, len(who.Mandate.Goals))
}

func (c *Conversation) adopt(f *Flow, who *agent.Definition) {
	kept := c.UserValues()
	c.FlowID, c.Model, c.Values = f.id, who.Model, map[string]any{}
	maps.Copy(c.Values, who.State)
	maps.Copy(c.Values, kept)
	c.Mandate, c.Met = withDefaultLimits(who.Mandate), make([]bool, len(who.Mandate.Goals))
}

func withDefaultLimits(m agent.Mandate) agent.Mandate {
	m.Limits = agent.Limits{
		Steps: cmp.Or(m.Limits.Steps, agent.DefaultSteps), Tokens: cmp.Or(m.Limits.Tokens, agent.DefaultTokens),
	}
	return m
}
