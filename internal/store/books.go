package store

import "time"

// Books is one agora's part of a transaction: its counters and its tables. Agents are named by their ids.
// The ledger and the processes keep their own tables, in the packages that hold their rules.
type Books struct {
	table
	Head
	saved Head
	// paged holds, by agent, the conversations that a write has read or stored. Nil stands for one without pages.
	paged map[string]*version

	Conversations Conversations
	Schedule      Schedule
	Flows         Flows
	Entries       Entries
	Pages         Pages
	Damages       Damages
	Events        Events
	Agents        Agents
	Ownerships    Ownerships
	Listings      Listings
	RosterChanges RosterChanges
	Presence      Presence
	Questions     Questions
	Inbox         Inbox
	Outbox        Outbox
	Pollers       Pollers
	Jobs          Jobs
	Changes       Changes
	Memories      Memories
	PastMissions  PastMissions
	PeriodPrices  PeriodPrices
}

// table is what each of an agora's tables needs.
type table struct {
	*Tx
	agora string
	books *Books
}

// Agora returns the agora's id.
func (b *Books) Agora() string { return b.agora }

// books leaves the Head unread.
func (tx *Tx) books(agoraID string) *Books {
	b := new(Books)
	t := table{tx, agoraID, b}
	b.table = t
	b.Conversations, b.Schedule, b.Flows, b.Entries, b.Damages = Conversations{t}, Schedule{t}, Flows{t}, Entries{t}, Damages{t}
	b.Agents, b.Listings, b.RosterChanges, b.Presence = Agents{t}, Listings{t}, RosterChanges{t}, Presence{t}
	b.Questions, b.Inbox, b.Outbox, b.Pollers = Questions{t}, Inbox{t}, Outbox{t}, Pollers{t}
	b.Events, b.Pages, b.Jobs, b.Changes = Events{t}, Pages{t}, Jobs{t}, Changes{t}
	b.Ownerships, b.Memories = Ownerships{t}, Memories{t}
	b.PastMissions, b.PeriodPrices = PastMissions{t}, PeriodPrices{t}
	return b
}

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

// Books opens an agora's books. A change to their Head is stored by Save.
func (tx *Tx) Books(agoraID string) *Books {
	b := tx.books(agoraID)
	tx.One([]any{&b.Currency, timeColumn{&b.Clock}, &b.Roster, &b.LastMessage, &b.LastOffer, &b.LastReceipt, &b.LastMission, &b.LastEvent, &b.LastOutgoing, &b.LastApproval, &b.Starting},
		`SELECT currency, clock, roster, messages, offers, receipts, missions, events, letters, approvals, starting FROM agoras WHERE id = $1`, agoraID)
	b.saved = b.Head
	return b
}

// Save stores the Head if it has changed, and reports whether it had.
func (b *Books) Save() bool {
	if b.Head == b.saved {
		return false
	}
	b.Exec(`INSERT INTO agoras (id, currency, clock, roster, messages, offers, receipts, missions, events, letters, approvals, starting)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
		ON CONFLICT (id) DO UPDATE SET currency = excluded.currency, clock = excluded.clock, roster = excluded.roster,
			messages = excluded.messages, offers = excluded.offers, receipts = excluded.receipts,
			missions = excluded.missions, events = excluded.events, letters = excluded.letters, approvals = excluded.approvals,
			starting = excluded.starting`,
		b.agora, b.Currency, Micros(b.Clock), b.Roster, b.LastMessage, b.LastOffer, b.LastReceipt, b.LastMission, b.LastEvent, b.LastOutgoing, b.LastApproval, b.Starting)
	b.saved = b.Head
	return true
}

// Reset forgets the conversations, the ledger and the clock. The counters go on,
// so that a late message cannot hit something new with an old id.
func (b *Books) Reset() {
	for _, change := range b.Changes.After(0) {
		b.Changes.note(Change{Agent: change.Agent, Ended: true, Gone: true})
	}
	for _, t := range tables {
		if t.reset {
			b.Exec(`DELETE FROM `+t.name+` WHERE agora = $1`, b.agora)
		}
	}
	b.Pages.releaseAll()
	b.paged, b.Clock, b.Starting = nil, time.Time{}, ""
}
