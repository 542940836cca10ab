package exchange

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
)

// Agents changes who is on the agora, and sees to what that means for conversations.
type Agents struct{ *Turn }

// Put adds or replaces an agent, given its file and what that defines. It
// reports whether the agent is new. What a seller has sold still counts against its stock.
func (t Agents) Put(who *roster.Member, file []byte) (added bool, err error) {
	if err := t.checkKeepsRole(who.Definition); err != nil {
		return false, err
	}
	added, err = t.Roster.Put(who, file)
	if err != nil {
		return false, err
	}
	if id := agora.ID(who.Name); added && who.Owner != "" && t.books.Ownerships.Mission(id) == 0 {
		t.books.Ownerships.Forget(id) // the mail of whoever had the name before
	}
	return added, t.arrive(who.Definition)
}

func (t Agents) arrive(who *agent.Definition) error {
	if err := t.Ownerships.follow(agora.ID(who.Name), who); err != nil {
		return err
	}
	t.announceAgent(who, "put")
	return nil
}

func (t Agents) checkKeepsRole(who *agent.Definition) error {
	if c := t.books.Conversations.Get(agora.ID(who.Name)); c != nil && !isOwn(c, who) {
		return agora.Errorf(agora.CodeConflict,
			`%s has a conversation: clear that before changing "role" or "remote"`, who.Name)
	}
	return nil
}

// Restore undoes every Put and Delete of an agent, so that it is what its file says. Without a file, it is removed.
func (t Agents) Restore(name string) error {
	id := agora.ID(name)
	file := t.Roster.File(id)
	switch {
	case !t.Roster.Overridden(id):
		_, err := t.Roster.Member(name)
		return err
	case file != nil:
		if err := t.checkKeepsRole(file); err != nil {
			return err
		}
		if err := t.arrive(file); err != nil {
			return err
		}
	case t.Roster.ByID(id) != nil:
		if err := t.Delete(name); err != nil {
			return err
		}
	}
	t.Roster.Restore(id)
	return nil
}

// Recount takes what a seller's catalog says as its stock from now on. What is held stays reserved.
func (t Agents) Recount(name string) error {
	seller, err := t.Roster.ListedSeller(name)
	if err == nil {
		t.Ledger.Stock.Restart(agora.ID(seller.Name))
		t.announceAgent(seller.Definition, "put")
	}
	return err
}

// Delete removes an agent. Its conversation is paused and kept, and what that waits to have approved is released.
func (t Agents) Delete(name string) error {
	member, err := t.Roster.Member(name)
	if member == nil {
		return err
	}
	t.Roster.Delete(member)
	t.announceAgent(member.Definition, "deleted")
	t.Deleted = append(t.Deleted, agora.ID(name))
	if err := t.Ownerships.follow(agora.ID(name), nil); err != nil {
		return err
	}
	return t.halt(agora.ID(name), "the agent was deleted")
}

// halt pauses a buyer's conversation, if it has one, and releases what that waits to have approved.
func (t Agents) halt(id, reason string) error {
	c := t.books.Conversations.Get(id)
	if c == nil || c.Role != agent.Buyer {
		return nil
	}
	if err := t.Conversations.Step(c, engine.Pause{Reason: reason}); err != nil {
		return err
	}
	return t.processes.tellAll(c.Mission, process.AgentDeleted{})
}

// Unlisted names the goals that no seller in the directory lists, each with the nearest listed names,
// and those whose SKU stands for different goods.
func (t Agents) Unlisted(goals []agora.Goal) []string {
	if len(goals) == 0 {
		return nil
	}
	return append(exact.Unlisted(goals, t.Roster.Directory()), exact.SharedSKUs(goals, t.Roster.Directory())...)
}

// UseDetails reports whether the agora's files use the details of goods, or an agent that has come since does.
func (t Agents) UseDetails() bool {
	return t.Rules.Detailed || slices.ContainsFunc(t.Roster.Members(), func(m *roster.Member) bool {
		return m.Detailed() || slices.ContainsFunc(m.Mandate.Goals, agora.Goal.Detailed)
	})
}
