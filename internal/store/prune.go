package store

import "time"

const (
	// KeptEvents is how many of an agora's newest events are kept at any age.
	KeptEvents = 10_000
	// pruneBatch keeps a transaction short, since steps wait behind it.
	pruneBatch = 1000
)

// Prune deletes some of the mail and events from before a time, and
// reports whether more may be left. It touches neither the ledger nor a receipt that is not yet published.
func (b *Books) Prune(before time.Time) (more bool) {
	for _, rows := range []struct{ table, key, condition string }{
		{"inbox", "agent, id", "at < $2"},
		{"questions", "seller, id", "reply_by < $2"},
		{"outbox", "seq", "at < $2"},
		{"webhook_deliveries", "webhook, seq", "ends_at < $2"},
	} {
		more = b.change(`DELETE FROM `+rows.table+` WHERE agora = $1 AND (`+rows.key+`) IN
			(SELECT `+rows.key+` FROM `+rows.table+` WHERE agora = $1 AND `+rows.condition+` LIMIT $3)`, b.agora, Micros(before),
			pruneBatch) == pruneBatch || more
	}
	// Only the oldest are looked at, so that young events cost no scan.
	var seq int64
	var body string
	b.One([]any{&seq, &body}, `SELECT seq, body FROM events WHERE agora = $1 ORDER BY seq LIMIT 1`, b.agora)
	more = b.Pages.prune(firstLine(seq, body)) || more
	through := min(seq+pruneBatch-1, b.LastEvent-KeptEvents)
	deleted := b.Exec(`DELETE FROM events WHERE agora = $1 AND seq <= $2 AND at < $3`, b.agora, through, Micros(before))
	return deleted || more
}

// PruneRequests is like Prune for idempotency keys.
func (tx *Tx) PruneRequests(before time.Time) (more bool) {
	return tx.change(`DELETE FROM requests WHERE id IN (SELECT id FROM requests WHERE at < $1 LIMIT $2`+
		tx.store.engine.skipLocked()+`)`, Micros(before), pruneBatch) == pruneBatch
}
