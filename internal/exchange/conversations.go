package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// Conversation returns an agent's conversation, which may have outlived the agent.
func (t *Turn) Conversation(name string) (*engine.Conversation, error) {
	if c := t.Books.Conversation(agora.ID(name)); c != nil {
		return c, nil
	}
	member, err := t.Member(name)
	if err != nil {
		return nil, err
	}
	if err := t.checkUnbegun(member.Name); err != nil {
		return nil, err
	}
	return nil, agora.Errorf(agora.CodeNoConversation, "%s has no conversation on the agora %s", member.Name, t.Config.Name)
}

// Mission returns an agent's conversation if it is still the one with that number, or nil.
func (t *Turn) Mission(name string, mission int64) *engine.Conversation {
	if c := t.Books.Conversation(agora.ID(name)); c != nil && c.Mission == mission {
		return c
	}
	return nil
}

// Call begins a buyer's conversation if need be, and asks it to go on.
func (t *Turn) Call(name string, drive engine.Drive) error {
	member, err := t.hostedBuyer(name)
	// A remote buyer's conversation begins with its first message. A call only ends a pause.
	if err != nil && (member == nil || t.Books.Conversation(agora.ID(name)) == nil) {
		return err
	}
	c, err := t.ongoing(member)
	if err != nil {
		return err
	}
	before := observe(c)
	t.Config.Flow.Refresh(c, member.Definition, t.Now)
	return t.stepFrom(before, c, engine.Call{Drive: drive})
}

// Pause stops a buyer, and begins its conversation for that if need be.
func (t *Turn) Pause(name, reason string) error {
	c := t.Books.Conversation(agora.ID(name))
	if c == nil {
		member, err := t.hostedBuyer(name)
		if member == nil {
			return err
		}
		if c, err = t.ongoing(member); err != nil {
			return err
		}
		if err := t.Step(c, engine.Tick{}); err != nil {
			return err
		}
	}
	return t.Step(c, engine.Pause{Reason: reason})
}

// hostedBuyer returns a remote buyer too, with its refusal.
func (t *Turn) hostedBuyer(name string) (*Member, error) {
	member, err := t.Member(name)
	switch {
	case err != nil:
		return nil, err
	case member.Role != agent.Buyer:
		return nil, agora.Errorf(agora.CodeWrongRole, "%s is a seller, and only a buyer has a mission to go on with", member.Name)
	case member.Remote:
		return member, agora.Errorf(agora.CodeWrongRole, "%s is a remote buyer, which makes its own plans", member.Name)
	}
	return member, nil
}

// ongoing returns a member's conversation, or a new one that is not stored yet.
func (t *Turn) ongoing(member *Member) (*engine.Conversation, error) {
	c := t.Books.Conversation(agora.ID(member.Name))
	switch {
	case c == nil:
		return t.begin(member), t.checkUnbegun(member.Name)
	case !isOwn(c, member.Definition):
		return nil, agora.Errorf(agora.CodeConflict, `%s has a conversation from before its "role" or "remote" changed: clear it first`, member.Name)
	}
	return c, nil
}

// isOwn reports whether a conversation is of the kind that an agent has now.
func isOwn(c *engine.Conversation, who *agent.Definition) bool {
	return c.Role == who.Role && (c.Role == agent.Seller || c.Remote == who.Remote)
}

func (t *Turn) begin(member *Member) *engine.Conversation {
	t.Books.LastMission++
	return t.Config.Flow.Begin(t.Config.Name, t.Rules, member.Definition, t.Books.LastMission, t.Books.KeptValues(agora.ID(member.Name)))
}

// Step applies an event to a buyer's conversation, routes what it sends, and
// stores it if anything has changed.
func (t *Turn) Step(c *engine.Conversation, event engine.Event) error {
	if c.Role != agent.Buyer {
		return agora.Errorf(agora.CodeWrongRole, "%s is a seller, whose conversation follows no flow", c.Agent)
	}
	return t.stepFrom(observe(c), c, event)
}

func (t *Turn) stepFrom(before observation, c *engine.Conversation, event engine.Event) error {
	entries, err := t.run(c, event)
	if err != nil {
		return err
	}
	if c.Finished && !before.was.Finished {
		t.explainUnlisted(c)
	}
	for _, entry := range entries {
		// The engine's own notices, such as a seller's silence, come without an id.
		if m := entry.Message; m != nil && m.ID == "" && !entry.Deferred {
			*m = t.stamp(*m, m.From)
		}
	}
	if c.Remote {
		t.relay(c, entries)
	}
	if len(entries) > 0 || before.differsFrom(c) {
		t.save(c, entries, before.headline)
	}
	return nil
}

// run passes a conversation between the engine and the market until it has nothing more to send.
func (t *Turn) run(c *engine.Conversation, event engine.Event) (entries []engine.Entry, err error) {
	flow, err := t.Flow(c)
	if err != nil {
		return nil, err
	}
	for {
		effects, err := flow.Step(c, t.Moment, event)
		if err == nil {
			err = t.void(effects.Void...)
		}
		if entries = append(entries, effects.Entries...); err != nil || effects.Send == nil {
			return entries, err
		}
		routed, err := t.route(c, *effects.Send)
		if err != nil {
			return nil, err
		}
		if event = routed; c.Remote {
			c.Requests = append(c.Requests, requestFor(effects.Send.Message, routed.Message))
		}
	}
}

// Clear forgets an agent's conversation, if it has one. Its receipts stay in the
// ledger, its holds are released, and its offers die with its mission.
func (t *Turn) Clear(name string) error {
	// Even without a conversation, cells that were run from outside may have left variables.
	t.Cleared = append(t.Cleared, agora.ID(name))
	c := t.Books.Conversation(agora.ID(name))
	if c == nil {
		if t.Books.Damage(agora.ID(name)) != nil {
			t.announce(store.Event{Type: store.EventCleared, Agent: name})
		}
		t.Books.Dismiss(name)
		return nil
	}
	for _, hold := range c.Holds {
		if err := t.void(hold.ApprovalID); err != nil {
			return err
		}
	}
	t.dismiss(c)
	t.Books.DeleteConversation(c)
	t.announce(store.Event{Type: store.EventCleared, Agent: c.Agent})
	return nil
}

// Import takes in a buyer's conversation that was written elsewhere.
func (t *Turn) Import(file engine.File) (*engine.Conversation, error) {
	member, err := t.hostedBuyer(file.Agent)
	if err != nil {
		return nil, err
	}
	if t.Books.Conversation(agora.ID(member.Name)) != nil {
		return nil, agora.Errorf(agora.CodeConflict, "%s has a conversation here already: clear it first", member.Name)
	}
	c := t.begin(member)
	if err := t.Config.Flow.Continue(c, t.withLedger(file.Summary), t.Moment); err != nil {
		return nil, err
	}
	t.Books.Dismiss(member.Name)
	t.Books.OpenImported(c)
	c.Inherited = int64(len(file.Conversation))
	t.store(c, file.Conversation, headline{})
	return c, nil
}
