package store

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

const (
	channel    = "agora"
	relisten   = 500 * time.Millisecond
	nextChange = `(SELECT COALESCE(MAX(seq), 0) + 1 FROM changes WHERE agora = $1)`
)

// Change is the last thing that happened to a conversation, for servers that share
// a database. A notification only says when to look, so losing one loses nothing.
type Change struct {
	Seq int64
	// Agent is a name.
	Agent string
	// Ended says that it is finished or gone, and Gone that it was cleared.
	Ended, Gone bool
}

// Changes tell the servers that share a database which conversations have changed.
type Changes struct{ table }

// Announce tells other servers that a conversation has changed.
func (t Changes) Announce(c *engine.Conversation) {
	t.note(Change{Agent: c.Agent, Ended: c.Finished})
}

// Unannounced returns the agents whose conversations came into a shared database by a restore.
func (t Changes) Unannounced() []string {
	if !t.Shared() {
		return nil
	}
	return t.agents(`SELECT agent FROM conversations WHERE agora = $1 EXCEPT SELECT agent FROM changes WHERE agora = $1 `+
		`ORDER BY agent`, t.agora)
}

func (t Changes) note(c Change) {
	if t.store.Shared() {
		t.Exec(`INSERT INTO changes (agora, agent, name, seq, ended, gone) VALUES ($1, $2, $3, `+nextChange+`, $4, $5)
			ON CONFLICT (agora, agent) DO UPDATE SET name = excluded.name, seq = excluded.seq, ended = excluded.ended, gone = excluded.gone`,
			t.agora, agora.ID(c.Agent), c.Agent, c.Ended, c.Gone)
	}
}

// After returns the changes since the one with a number, oldest first.
func (t Changes) After(seq int64) (changes []Change) {
	var c Change
	t.Each([]any{&c.Seq, &c.Agent, &c.Ended, &c.Gone}, func() { changes = append(changes, c) },
		`SELECT seq, name, ended, gone FROM changes WHERE agora = $1 AND seq > $2 ORDER BY seq`, t.agora, seq)
	return changes
}

// FormerName returns the name under which an agent has had a conversation on a shared database.
func (t Changes) FormerName(agent string) (name string, found bool) {
	found = t.store.Shared() && t.One([]any{&name}, `SELECT name FROM changes WHERE agora = $1 AND agent = $2`,
		t.agora, agent)
	return name, found
}

// Notify wakes the other servers for an agora, once the transaction is committed.
func (tx *Tx) Notify(agoraID string) {
	if tx.store.postgres != nil {
		tx.Exec(`SELECT pg_notify($1, $2)`, channel, tx.store.ID+" "+agoraID)
	}
}

// Listen calls woken with the id of each agora that another server notifies of, and
// with "" when notifications may have been missed. It returns when ctx ends.
func (s *Store) Listen(ctx context.Context, woken func(agoraID string)) {
	for s.postgres != nil && ctx.Err() == nil {
		s.listen(ctx, woken)
		select {
		case <-time.After(relisten):
		case <-ctx.Done():
		}
	}
}

// listen returns at the first error, which the writes will report too.
func (s *Store) listen(ctx context.Context, woken func(string)) {
	conn, err := pgx.ConnectConfig(ctx, s.postgres.config)
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+channel); err != nil {
		return
	}
	for woken(""); ; {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return
		}
		if sender, agoraID, _ := strings.Cut(notification.Payload, " "); sender != s.ID {
			woken(agoraID)
		}
	}
}
