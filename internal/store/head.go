package store

import "time"

// Head is an agora's clock and counters.
type Head struct {
	Currency string
	// Clock is simulated market time, or zero if it has not moved from its start.
	Clock time.Time
	// Roster changes with the agents and the listings.
	Roster int64
	// Starting is the id of the next buyer while all are being started, and otherwise empty.
	Starting string
	// The last ids that were given out.
	LastMessage, LastOffer, LastReceipt, LastMission, LastEvent, LastOutgoing, LastApproval int64
}

func (t table) readHead() (h Head) {
	if t.writes() {
		if waiting, found := t.deferred.head(t.agora); found {
			return waiting
		}
	}
	m := t.known()
	if m != nil {
		if known, found := m.heads[t.agora]; found {
			return known
		}
	}
	t.One([]any{
		&h.Currency, timeColumn{&h.Clock}, &h.Roster, &h.LastMessage, &h.LastOffer, &h.LastReceipt, &h.LastMission,
		&h.LastEvent, &h.LastOutgoing, &h.LastApproval, &h.Starting,
	}, `SELECT currency, clock, roster, messages, offers, receipts, missions, events, letters, approvals, starting
		FROM agoras WHERE id = $1`, t.agora)
	if m != nil {
		m.heads[t.agora] = h
	}
	return h
}

func (tx *Tx) writeHead(agoraID string, h Head) {
	tx.execute(`INSERT INTO agoras
		(id, currency, clock, roster, messages, offers, receipts, missions, events, letters, approvals, starting)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
		ON CONFLICT (id) DO UPDATE SET currency = excluded.currency, clock = excluded.clock, roster = excluded.roster,
			messages = excluded.messages, offers = excluded.offers, receipts = excluded.receipts,
			missions = excluded.missions, events = excluded.events, letters = excluded.letters,
			approvals = excluded.approvals, starting = excluded.starting`,
		agoraID, h.Currency, Micros(h.Clock), h.Roster, h.LastMessage, h.LastOffer, h.LastReceipt, h.LastMission,
		h.LastEvent, h.LastOutgoing, h.LastApproval, h.Starting)
	tx.writer.memo.heads[agoraID] = h
}
