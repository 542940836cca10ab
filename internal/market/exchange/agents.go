package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/market/process"
)

// Agents changes who is on the agora, and sees to what that means for conversations.
type Agents struct{ *Turn }

// Put adds or replaces an agent, given its file and what that defines. It
// reports whether the agent is new. What a seller has sold still counts against its stock.
func (t Agents) Put(who *agent.Definition, file []byte) (added bool, err error) {
	if c := t.books.Conversations.Get(agora.ID(who.Name)); c != nil && !isOwn(c, who) {
		return false, agora.Errorf(agora.CodeConflict, `%s has a conversation: clear that before changing "role" or "remote"`, who.Name)
	}
	added, err = t.Roster.Put(who, file)
	if err == nil {
		t.announceAgent(who.Name, "put")
	}
	return added, err
}

// Delete removes an agent. Its conversation is paused and kept, and what that waits to have approved is released.
func (t Agents) Delete(name string) error {
	member, err := t.Roster.Member(name)
	if member == nil {
		return err
	}
	t.Roster.Delete(member)
	t.announceAgent(member.Name, "deleted")
	t.Deleted = append(t.Deleted, agora.ID(name))
	c := t.books.Conversations.Get(agora.ID(name))
	if c == nil || c.Role != agent.Buyer {
		return nil
	}
	if err := t.Conversations.Step(c, engine.Pause{Reason: "the agent was deleted"}); err != nil {
		return err
	}
	return t.processes.tellAll(c.Mission, process.AgentDeleted{})
}

// Unlisted names the goals that no seller in the directory lists, each with the nearest listed names.
func (t Agents) Unlisted(goals []agora.Goal) []string {
	if len(goals) == 0 {
		return nil
	}
	return exact.Unlisted(goals, t.Roster.Directory())
}
