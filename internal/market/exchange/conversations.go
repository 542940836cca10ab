package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
)

// Conversations begins, steps and ends the agents' conversations.
type Conversations struct{ *Turn }

// Stored returns the conversation of the agent with an id, or nil.
func (t Conversations) Stored(id string) *engine.Conversation { return t.books.Conversations.Get(id) }

// List returns up to limit conversations, of the agents after the one with an id.
func (t Conversations) List(after string, limit int) []*engine.Conversation {
	return t.books.Conversations.List(after, limit)
}

// Entries returns up to limit of a conversation's entries, leaving out the first few.
func (t Conversations) Entries(c *engine.Conversation, skipped int64, limit int) []engine.Entry {
	return t.books.Entries.After(c, skipped, limit)
}

// Get returns an agent's conversation, which may have outlived the agent.
func (t Conversations) Get(name string) (*engine.Conversation, error) {
	if c := t.books.Conversations.Get(agora.ID(name)); c != nil {
		return c, nil
	}
	member, err := t.Roster.Member(name)
	if err != nil {
		return nil, err
	}
	if err := t.checkNewcomer(member.Name); err != nil {
		return nil, err
	}
	return nil, agora.Errorf(agora.CodeNoConversation, "%s has no conversation on the agora %s",
		member.Name, t.Config.Name)
}

// Mission returns an agent's conversation if it is still the one with that number, or nil.
func (t Conversations) Mission(name string, mission int64) *engine.Conversation {
	if c := t.books.Conversations.Get(agora.ID(name)); c != nil && c.Mission == mission {
		return c
	}
	return nil
}

// Call begins a buyer's conversation if need be, and asks it to go on.
func (t Conversations) Call(name string, drive engine.Drive) error {
	member, err := t.Roster.HostedBuyer(name)
	// A remote buyer's conversation begins with its first message. A call only ends a pause.
	if err != nil && (member == nil || t.books.Conversations.Get(agora.ID(name)) == nil) {
		return err
	}
	c, err := t.ongoing(member)
	if err != nil {
		return err
	}
	before := observe(c)
	t.Config.Flow.Refresh(c, t.Periods.renewed(member.Definition), t.Now)
	return t.stepFrom(before, c, engine.Call{Drive: drive})
}

// Pause stops a buyer, and begins its conversation for that if need be.
func (t Conversations) Pause(name, reason string) error {
	c := t.books.Conversations.Get(agora.ID(name))
	if c == nil {
		member, err := t.Roster.HostedBuyer(name)
		if member == nil {
			return err
		}
		c, err = t.ongoing(member)
		if err != nil {
			return err
		}
		if err := t.Step(c, engine.Tick{}); err != nil {
			return err
		}
	}
	return t.Step(c, engine.Pause{Reason: reason})
}

// ongoing returns a member's conversation, or a new one that is not stored yet.
func (t Conversations) ongoing(member *roster.Member) (*engine.Conversation, error) {
	c := t.books.Conversations.Get(agora.ID(member.Name))
	switch {
	case c == nil:
		return t.begin(member), t.checkNewcomer(member.Name)
	case !isOwn(c, member.Definition):
		return nil, agora.Errorf(agora.CodeConflict,
			`%s has a conversation from before its "role" or "remote" changed: clear it first`, member.Name)
	}
	return c, t.Ownerships.checkCurrent(member.Name)
}

// isOwn reports whether a conversation is of the kind that an agent has now.
func isOwn(c *engine.Conversation, who *agent.Definition) bool {
	return c.Role == who.Role && (c.Role == agent.Seller || c.Remote == who.Remote)
}

func (t Conversations) begin(member *roster.Member) *engine.Conversation {
	t.books.LastMission++
	kept := t.books.Conversations.KeptValues(agora.ID(member.Name))
	c := t.Config.Flow.Begin(t.Config.Name, t.Rules, t.Periods.renewed(member.Definition), t.books.LastMission, kept)
	if member.Role == agent.Buyer {
		c.Period = t.Periods.Number()
	}
	return c
}

// Clear forgets an agent's conversation, if it has one. Its receipts stay in the
// ledger, its holds are released, and its offers die with its mission.
func (t Conversations) Clear(name string) error {
	// Even without a conversation, cells that were run from outside may have left variables.
	t.Cleared = append(t.Cleared, agora.ID(name))
	c := t.books.Conversations.Get(agora.ID(name))
	if c == nil {
		if t.books.Damages.Of(agora.ID(name)) != nil {
			t.announce(store.Event{Type: store.EventCleared, Agent: name})
		}
		t.books.Damages.Dismiss(name)
		return nil
	}
	if err := t.processes.tellAll(c.Mission, process.MissionEnded{}); err != nil {
		return err
	}
	t.remoteBuyers.dismiss(c)
	t.books.Conversations.Delete(c)
	if t.books.Ownerships.Get(agora.ID(name)).FormerMission == c.Mission {
		t.books.Ownerships.Forget(agora.ID(name))
	}
	t.announce(store.Event{Type: store.EventCleared, Agent: c.Agent})
	return nil
}

// Import takes in a buyer's conversation that was written elsewhere.
func (t Conversations) Import(file engine.File) (*engine.Conversation, error) {
	member, err := t.Roster.HostedBuyer(file.Agent)
	if err != nil {
		return nil, err
	}
	if t.books.Conversations.Get(agora.ID(member.Name)) != nil {
		return nil, agora.Errorf(agora.CodeConflict, "%s has a conversation here already: clear it first", member.Name)
	}
	c := t.begin(member)
	if err := t.Config.Flow.Continue(c, t.withLedger(file.Summary), t.Moment); err != nil {
		return nil, err
	}
	t.books.Damages.Dismiss(member.Name)
	t.Ledger.OpenImported(c.Mission, c.Agent, c.Spent)
	c.Inherited = int64(len(file.Conversation))
	t.recorder.store(c, file.Conversation, "")
	return c, nil
}
