package store

import "github.com/agora/agora/agora"

// AgentRecord is an agent that was put or deleted over REST.
type AgentRecord struct {
	Name string
	// File is nil for a deleted agent.
	File []byte
}

// Agents are those that were put or deleted over REST.
type Agents struct{ table }

// All returns the agents that override the files.
func (t Agents) All() (records []AgentRecord) {
	var r AgentRecord
	t.Each([]any{&r.Name, &r.File}, func() { records = append(records, r) },
		`SELECT name, body FROM agents WHERE agora = $1 ORDER BY id`, t.agora)
	return records
}

// Get returns the record of an agent, if it has one.
func (t Agents) Get(id string) (r AgentRecord, found bool) {
	found = t.One([]any{&r.Name, &r.File}, `SELECT name, body FROM agents WHERE agora = $1 AND id = $2`, t.agora, id)
	return r, found
}

// Save adds or replaces a record.
func (t Agents) Save(r AgentRecord) {
	var file any
	if r.File != nil {
		file = r.File
	}
	t.Exec(`INSERT INTO agents (agora, id, name, body) VALUES ($1, $2, $3, $4)
		ON CONFLICT (agora, id) DO UPDATE SET name = excluded.name, body = excluded.body`, t.agora,
		agora.ID(r.Name), r.Name, file)
}

// Delete removes the record of an agent, so that its file counts again.
func (t Agents) Delete(id string) {
	t.Exec(`DELETE FROM agents WHERE agora = $1 AND id = $2`, t.agora, id)
}

// Listings are what remote sellers have registered.
type Listings struct{ table }

// All returns what remote sellers have registered.
func (t Listings) All() []agora.Listing {
	return Bodies[agora.Listing](t.Tx, `SELECT body FROM listings WHERE agora = $1`, t.agora)
}

// Get returns what a remote seller has registered, if it has.
func (t Listings) Get(seller string) (listing agora.Listing, found bool) {
	found = t.One([]any{jsonColumn{&listing}},
		`SELECT body FROM listings WHERE agora = $1 AND seller = $2`, t.agora, seller)
	return listing, found
}

// Save adds or replaces a remote seller's listing.
func (t Listings) Save(listing agora.Listing) {
	t.Exec(`INSERT INTO listings (agora, seller, body) VALUES ($1, $2, $3) ON CONFLICT (agora, `+
		`seller) DO UPDATE SET body = excluded.body`,
		t.agora, agora.ID(listing.Seller), t.Encode(listing))
}

// Delete takes a remote seller out of the directory.
func (t Listings) Delete(seller string) {
	t.Exec(`DELETE FROM listings WHERE agora = $1 AND seller = $2`, t.agora, seller)
}

// RosterChange says whose record or listing was changed, and what Head.Roster was before that.
type RosterChange struct {
	Previous int64
	Agent    string
}

// keptRosterChanges is how far a server may fall behind before it must read the whole roster again.
const keptRosterChanges = 10_000

// RosterChanges are the latest changes to the agents and the listings.
type RosterChanges struct{ table }

// Add notes a change, and forgets the oldest.
func (t RosterChanges) Add(change RosterChange) {
	seq := 1 + t.Number(`SELECT COALESCE(MAX(seq), 0) FROM roster_changes WHERE agora = $1`, t.agora)
	t.Exec(`INSERT INTO roster_changes (agora, seq, previous, agent) VALUES ($1, $2, $3, $4)`,
		t.agora, seq, change.Previous, change.Agent)
	if seq > keptRosterChanges {
		t.Exec(`DELETE FROM roster_changes WHERE agora = $1 AND seq = $2`, t.agora, seq-keptRosterChanges)
	}
}

// Since returns the changes after a version of the roster, in order. It returns none for a version that is
// the current one, was never stored, or is too old.
func (t RosterChanges) Since(version int64) (changes []RosterChange) {
	var first int64
	if !t.One([]any{&first}, `SELECT seq FROM roster_changes WHERE agora = $1 AND previous = $2`, t.agora, version) {
		return nil
	}
	var change RosterChange
	t.Each([]any{&change.Previous, &change.Agent}, func() { changes = append(changes, change) },
		`SELECT previous, agent FROM roster_changes WHERE agora = $1 AND seq >= $2 ORDER BY seq`, t.agora, first)
	return changes
}

// Presence says which remote agents are online.
type Presence struct{ table }

// Set notes whether an agent is online, and reports whether that is news.
func (t Presence) Set(agent string, online bool) bool {
	return t.Exec(`INSERT INTO presence (agora, agent, online) VALUES ($1, $2, $3)
		ON CONFLICT (agora, agent) DO UPDATE SET online = excluded.online WHERE presence.online <> excluded.online`, t.agora,
		agent, online)
}

// Get returns what an agent last said of itself.
func (t Presence) Get(agent string) (online, known bool) {
	known = !t.knownEmpty("presence") &&
		t.One([]any{&online}, `SELECT online FROM presence WHERE agora = $1 AND agent = $2`, t.agora, agent)
	return online, known
}
