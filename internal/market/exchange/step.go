package exchange

import (
	"errors"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// Step applies an event to a buyer's conversation, routes what it sends, and
// stores it if anything has changed.
func (t Conversations) Step(c *engine.Conversation, event engine.Event) error {
	if c.Role != agent.Buyer {
		return agora.Errorf(agora.CodeWrongRole, "%s is a seller, whose conversation follows no flow", c.Agent)
	}
	return t.stepFrom(observe(c), c, event)
}

func (t Conversations) stepFrom(before observation, c *engine.Conversation, event engine.Event) error {
	entries, err := t.run(c, event)
	if err != nil {
		return err
	}
	if c.Finished && !before.was.Finished {
		if c.Ending != engine.EndedByQuestion {
			t.explainUnlisted(c)
		}
		t.webhooks.missionFinished(c)
	}
	if c.Unconfirmed() && !before.was.Unconfirmed() {
		t.webhooks.missionUnconfirmed(c)
	}
	for _, entry := range entries {
		// The engine's own notices, such as a seller's silence, come without an id.
		if m := entry.Message; m != nil && m.ID == "" && !entry.Deferred {
			*m = t.stamp(*m, m.From)
		}
	}
	if c.Remote {
		t.remoteBuyers.relay(c, entries)
	}
	if len(entries) > 0 || before.differsFrom(c) {
		t.recorder.save(c, entries, before.headline)
	}
	return nil
}

// run returns the entries that an event, and all that follows from it, adds to a conversation.
func (t Conversations) run(c *engine.Conversation, event engine.Event) ([]engine.Entry, error) {
	flow, err := t.Flow(c)
	if err != nil {
		return nil, err
	}
	router := &turnRouter{turn: t.Turn, buyer: c}
	err = RunSteps(flow, c, event, router)
	return router.entries, err
}

// explainUnlisted adds to the reason of a finished conversation what only the directory knows of its open goals.
func (t Conversations) explainUnlisted(c *engine.Conversation) {
	var open []agora.Goal
	for i, met := range c.Met {
		if !met {
			open = append(open, c.Mandate.Goals[i])
		}
	}
	for _, note := range t.Agents.Unlisted(open) {
		c.Reason += "; " + note
	}
}

// Flow returns the flow that a conversation follows.
func (t Conversations) Flow(c *engine.Conversation) (*engine.Flow, error) {
	if c.FlowID == t.Config.Flow.ID() {
		return t.Config.Flow, nil
	}
	if flow, ok := t.flows.Load(c.FlowID); ok {
		return flow.(*engine.Flow), nil
	}
	spec, ok := t.books.Flows.Get(c.FlowID)
	if !ok {
		return nil, store.Damaged(c, errors.New("its flow is missing"))
	}
	flow, err := engine.NewFlow(spec)
	if err != nil {
		return nil, store.Damaged(c, err)
	}
	t.flows.Store(c.FlowID, flow)
	return flow, nil
}
