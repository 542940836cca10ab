package store

import (
	"errors"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// Conversations holds the state of each agent's conversation.
type Conversations struct{ table }

// Get returns an agent's conversation, or nil.
func (t Conversations) Get(agent string) *engine.Conversation {
	if v := t.current(agent); v != nil {
		t.remember(agent, v)
		return v.lend()
	}
	if found := t.where(`agent = $2`, agent); len(found) > 0 {
		return found[0]
	}
	return nil
}

// current returns an agent's conversation if the writer knows that its row has not changed since it last saw it.
func (t Conversations) current(agent string) *version {
	m := t.known()
	if m == nil || t.Failed() {
		return nil
	}
	v := t.store.warm.get(warmKey{t.agora, agent}).version
	if !m.isCurrent(v) {
		return nil
	}
	if t.store.testbed != nil {
		t.verifyCurrent(agent, v)
	}
	return v
}

// List returns up to limit conversations, of the agents after one.
func (t Conversations) List(after string, limit int) []*engine.Conversation {
	return t.where(`agent > $2 ORDER BY agent LIMIT $3`, after, limit)
}

// where fails with a Damage for a row that does not hold its conversation.
func (t Conversations) where(condition string, args ...any) (found []*engine.Conversation) {
	var rows []conversationRow
	var row conversationRow
	t.Each([]any{&row.agent, &row.mission, &row.body}, func() { rows = append(rows, row) },
		`SELECT agent, mission, body FROM conversations WHERE agora = $1 AND `+condition, append([]any{t.agora}, args...)...)
	for _, row := range rows {
		v, err := t.decode(row)
		if errors.Is(t.err, errUnreadable) {
			err, t.err = errUnreadable, nil
		}
		if err != nil {
			t.fail(&Damage{Agent: row.agent, Mission: row.mission, Cause: err})
		}
		if t.Failed() {
			break
		}
		if t.writes() {
			t.known().markCurrent(v)
			t.remember(row.agent, v)
			found = append(found, v.lend())
		} else {
			found = append(found, v.state.Snapshot())
		}
	}
	return found
}

type conversationRow struct {
	agent, body string
	mission     int64
}

func (t Conversations) decode(row conversationRow) (v *version, err error) {
	v = t.store.warm.get(warmKey{t.agora, row.agent}).version
	if v == nil || v.body != row.body {
		v, err = t.books.Pages.readVersion(row.body)
	} else if t.store.testbed != nil {
		t.verify(v)
	}
	if err != nil {
		return nil, err
	}
	if c := v.state; c.Mission != row.mission || agora.ID(c.Agent) != row.agent || len(c.Met) > len(c.Mandate.Goals) {
		return nil, errUnreadable
	}
	return v, nil
}

// verify lets the fault simulator find a step that edits what it shares, or a change that was not written.
func (t Conversations) verify(kept *version) {
	stored, err := t.books.Pages.readVersion(kept.body)
	if err != nil || t.Encode(stored.state) != t.Encode(kept.state) && !t.Failed() {
		panic("a kept conversation differs from the stored one")
	}
}

// verifyCurrent lets it find a change to a row that the memo has missed.
func (t Conversations) verifyCurrent(agent string, kept *version) {
	var body string
	t.One([]any{&body}, `SELECT body FROM conversations WHERE agora = $1 AND agent = $2`, t.agora, agent)
	if body != kept.body && !t.Failed() {
		panic("a conversation has changed without the writer's knowledge")
	}
	t.verify(kept)
}

// remember notes the version that the next Save of a conversation starts from.
func (t Conversations) remember(agent string, v *version) {
	if t.books.versions == nil {
		t.books.versions = map[string]*version{}
	}
	t.books.versions[agent] = v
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
	t.save(c, entries, false)
}

// Publish is like Save, and adds an event with the conversation's summary. now is market time, and wall real time.
// The summary that it returns has only the ends of long lists.
func (t Conversations) Publish(c *engine.Conversation, entries []engine.Entry, now, wall time.Time) *engine.Summary {
	v := t.save(c, entries, true)
	short := *c
	short.Receipts, short.Offers = v.row.Receipts, v.row.Offers
	summary := new(short.Summary())
	t.books.Events.add(eventBody{
		Event:        Event{Type: EventConversation, Now: now, Agent: c.Agent, Summary: summary},
		ReceiptPages: v.lists[receiptsList].index.Runs, OfferPages: v.lists[offersList].index.Runs,
	}, wall)
	return summary
}

func (t Conversations) save(c *engine.Conversation, entries []engine.Entry, published bool) *version {
	defer t.blame(c, t.err)
	agent := agora.ID(c.Agent)
	t.books.Entries.add(c, entries)
	last := t.last(c)
	c.Revision++
	v := t.books.Pages.writeVersion(last, c, published)
	t.writeRow(agent, last, v)
	t.books.Changes.Announce(c)
	if !t.Failed() {
		t.known().markCurrent(v)
		t.remember(agent, v)
		t.store.warm.keep(t.warmKey(c), v)
	}
	return v
}

// last returns the stored version of a conversation, or nil for a new one.
func (t Conversations) last(c *engine.Conversation) *version {
	agent := agora.ID(c.Agent)
	if t.books.versions[agent] == nil && c.Revision > 0 {
		t.Get(agent)
	}
	return t.books.versions[agent]
}

// schedule is the columns of a conversation's row that are derived from its body.
type schedule struct {
	busy, faulted, pulls bool
	wake, replyBy        time.Time
}

// writeRow leaves out the schedule if that is as it was, since each of its columns has an index.
func (t Conversations) writeRow(agent string, last, v *version) {
	c, timers := v.state, v.state.Timers()
	s := schedule{c.Busy(), c.Faulted, timers.Pulls, timers.Wake, timers.ReplyBy}
	v.schedule = &s
	if t.known().isCurrent(last) && last.schedule != nil && *last.schedule == s {
		t.execute(`UPDATE conversations SET body = $3 WHERE agora = $1 AND agent = $2`, t.agora, agent, v.body)
		return
	}
	t.execute(`INSERT INTO conversations (agora, agent, mission, body, busy, faulted, pulls, wake_at, reply_by)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (agora, agent) DO UPDATE SET body = excluded.body, busy = excluded.busy, faulted = excluded.faulted,
			pulls = excluded.pulls, wake_at = excluded.wake_at, reply_by = excluded.reply_by`,
		t.agora, agent, c.Mission, v.body, s.busy, s.faulted, s.pulls, Micros(s.wake), Micros(s.replyBy))
}

func (t table) warmKey(c *engine.Conversation) warmKey { return warmKey{t.agora, agora.ID(c.Agent)} }

// Delete removes a conversation and keeps its user: variables.
func (t Conversations) Delete(c *engine.Conversation) {
	t.Exec(`DELETE FROM entries WHERE agora = $1 AND mission = $2`, t.agora, c.Mission)
	t.remove(c)
}

// remove leaves the entries.
func (t Conversations) remove(c *engine.Conversation) {
	agent := agora.ID(c.Agent)
	t.Exec(`DELETE FROM conversations WHERE agora = $1 AND agent = $2`, t.agora, agent)
	t.Exec(`INSERT INTO kept_values (agora, agent, body) VALUES ($1, $2, $3) ON CONFLICT (agora, `+
		`agent) DO UPDATE SET body = excluded.body`,
		t.agora, agent, t.Encode(c.UserValues()))
	t.books.Changes.note(Change{Agent: c.Agent, Ended: true, Gone: true})
	t.books.Jobs.Set(agent, nil)
	t.books.Pages.release(c.Mission)
	delete(t.books.versions, agent)
	t.store.warm.forget(t.warmKey(c))
}

// KeptValues returns the user: variables of an agent's last conversation.
func (t Conversations) KeptValues(agent string) (values map[string]any) {
	if t.knownEmpty("kept_values") {
		return nil
	}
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
