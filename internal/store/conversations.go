package store

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// Conversations holds the state of each agent's conversation.
type Conversations struct{ table }

// Get returns an agent's conversation, or nil.
func (t Conversations) Get(agent string) *engine.Conversation {
	if found := t.where(`agent = $2`, agent); len(found) > 0 {
		return found[0]
	}
	return nil
}

// List returns up to limit conversations, of the agents after one.
func (t Conversations) List(after string, limit int) []*engine.Conversation {
	return t.where(`agent > $2 ORDER BY agent LIMIT $3`, after, limit)
}

// where fails with a Damage for a row that does not hold its conversation.
func (t Conversations) where(condition string, args ...any) (found []*engine.Conversation) {
	var agent, body string
	var mission int64
	t.Each([]any{&agent, &mission, &body}, func() {
		c, err := t.decode(agent, body)
		if err == nil && (c.Mission != mission || agora.ID(c.Agent) != agent || len(c.Met) > len(c.Mandate.Goals)) {
			err = errUnreadable
		}
		if err != nil {
			t.fail(&Damage{Agent: agent, Mission: mission, Cause: err})
			return
		}
		found = append(found, c)
	}, `SELECT agent, mission, body FROM conversations WHERE agora = $1 AND `+condition, append([]any{t.agora}, args...)...)
	return found
}

func (t Conversations) decode(agent, body string) (*engine.Conversation, error) {
	if kept := t.store.warm.get(warmKey{t.agora, agent}); kept.state != nil && kept.body == body {
		if t.store.testbed != nil && t.Encode(kept.state) != body {
			panic("a kept conversation was changed through a clone")
		}
		return kept.state.Clone(), nil
	}
	c := new(engine.Conversation)
	return c, jsonColumn{c}.Scan(body)
}

// Agents returns the agents that have a conversation.
func (t Conversations) Agents() []string {
	return t.agents(`SELECT agent FROM conversations WHERE agora = $1 ORDER BY agent`, t.agora)
}

func (t table) agents(query string, args ...any) (agents []string) {
	var agent string
	t.Each([]any{&agent}, func() { agents = append(agents, agent) }, query, args...)
	return agents
}

// Save stores a conversation's next revision with its new entries.
func (t Conversations) Save(c *engine.Conversation, entries []engine.Entry) {
	defer t.blame(c, t.err)
	t.books.Entries.add(c, entries)
	c.Revision++
	timers, body := c.Timers(), t.Encode(c)
	t.Exec(`INSERT INTO conversations (agora, agent, mission, body, busy, faulted, pulls, wake_at, reply_by) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (agora, agent) DO UPDATE SET body = excluded.body, busy = excluded.busy, faulted = excluded.faulted,
			pulls = excluded.pulls, wake_at = excluded.wake_at, reply_by = excluded.reply_by`,
		t.agora, agora.ID(c.Agent), c.Mission, body, c.Busy(), c.Faulted, timers.Pulls, Micros(timers.Wake), Micros(timers.ReplyBy))
	t.books.Changes.Announce(c)
	if !t.Failed() {
		t.store.warm.keep(t.warmKey(c), c, body)
	}
}

func (t table) warmKey(c *engine.Conversation) warmKey { return warmKey{t.agora, agora.ID(c.Agent)} }

// Delete removes a conversation and keeps its user: variables.
func (t Conversations) Delete(c *engine.Conversation) {
	agent := agora.ID(c.Agent)
	t.Exec(`DELETE FROM conversations WHERE agora = $1 AND agent = $2`, t.agora, agent)
	t.Exec(`DELETE FROM entries WHERE agora = $1 AND mission = $2`, t.agora, c.Mission)
	t.Exec(`INSERT INTO kept_values (agora, agent, body) VALUES ($1, $2, $3) ON CONFLICT (agora, agent) DO UPDATE SET body = excluded.body`,
		t.agora, agent, t.Encode(c.UserValues()))
	t.books.Changes.note(Change{Agent: c.Agent, Ended: true, Gone: true})
	t.books.Jobs.Set(agent, nil)
	t.store.warm.forget(t.warmKey(c))
}

// KeptValues returns the user: variables of an agent's last conversation.
func (t Conversations) KeptValues(agent string) (values map[string]any) {
	t.One([]any{jsonColumn{&values}}, `SELECT body FROM kept_values WHERE agora = $1 AND agent = $2`, t.agora, agent)
	return values
}

// Busy returns the conversations that wait for a model or a seller.
func (t Conversations) Busy() []*engine.Conversation {
	return t.where(`busy ORDER BY agent`)
}

// CountBusy returns how many conversations wait for a model or a seller.
func (t Conversations) CountBusy() int64 {
	return t.Number(`SELECT COUNT(*) FROM conversations WHERE agora = $1 AND busy`, t.agora)
}
