package store

import "time"

// Books is one agora's part of a transaction: its counters and its tables. Agents are named by their ids.
// The ledger and the processes keep their own tables, in the packages that hold their rules.
type Books struct {
	table
	Head
	saved Head
	// versions holds, by agent, the conversations that a write has read or stored.
	versions map[string]*version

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
	b.Conversations, b.Schedule, b.Flows, b.Entries, b.Damages = Conversations{t}, Schedule{t}, Flows{t},
		Entries{t}, Damages{t}
	b.Agents, b.Listings, b.RosterChanges, b.Presence = Agents{t}, Listings{t}, RosterChanges{t}, Presence{t}
	b.Questions, b.Inbox, b.Outbox, b.Pollers = Questions{t}, Inbox{t}, Outbox{t}, Pollers{t}
	b.Events, b.Pages, b.Jobs, b.Changes = Events{t}, Pages{t}, Jobs{t}, Changes{t}
	b.Ownerships, b.Memories = Ownerships{t}, Memories{t}
	b.PastMissions, b.PeriodPrices = PastMissions{t}, PeriodPrices{t}
	return b
}

// Books opens an agora's books. A change to their Head is stored by Save.
func (tx *Tx) Books(agoraID string) *Books {
	b := tx.books(agoraID)
	b.Head = b.readHead()
	b.saved = b.Head
	return b
}

// Save stores the Head if it has changed, and reports whether it had.
func (b *Books) Save() bool {
	if b.Head == b.saved {
		return false
	}
	// The next write must find the clock as it would read it from the row.
	stored := b.Head
	_ = Time(&stored.Clock).Scan(Micros(b.Clock)) // it takes any value
	b.deferred.heads = append(b.deferred.heads, agoraHead{b.agora, stored})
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
	b.versions, b.Clock, b.Starting = nil, time.Time{}, ""
}
