package store

import "github.com/agora/agora/engine"

// Ownership says whose a buyer is, and so who sees what is stored under its name. Owners are ids.
// A name that never had an owner has the zero one.
type Ownership struct {
	Agent, Owner string
	// Deleted says that the buyer is gone.
	Deleted bool
	// Transfers counts how often it has passed from an owner to somebody else.
	Transfers int64
	// FormerMission is the conversation that it had under FormerOwner, which no later owner may see.
	FormerMission int64
	FormerOwner   string
}

// EverOwned reports whether the name has or had an owner.
func (o Ownership) EverOwned() bool { return o.Owner != "" || o.Transfers > 0 }

// Ownerships are those of the buyers that have or had an owner.
type Ownerships struct{ table }

const selectOwnerships = `SELECT agent, owner, deleted, transfers, former_mission, former_owner FROM ownerships
	WHERE agora = $1`

func (o *Ownership) targets() []any {
	return []any{&o.Agent, &o.Owner, &o.Deleted, &o.Transfers, &o.FormerMission, &o.FormerOwner}
}

// Get returns an agent's ownership.
func (t Ownerships) Get(agent string) Ownership {
	o := Ownership{Agent: agent}
	if !t.knownEmpty("ownerships") {
		t.One(o.targets(), selectOwnerships+` AND agent = $2`, t.agora, agent)
	}
	return o
}

// All returns every ownership.
func (t Ownerships) All() (all []Ownership) {
	var o Ownership
	t.Each(o.targets(), func() { all = append(all, o) }, selectOwnerships, t.agora)
	return all
}

// Buyers returns the buyers that an owner has now, in order.
func (t Ownerships) Buyers(owner string) []string {
	return t.agents(`SELECT agent FROM ownerships WHERE agora = $1 AND owner = $2 AND NOT deleted ORDER BY agent`,
		t.agora, owner)
}

// Save adds or replaces an ownership.
func (t Ownerships) Save(o Ownership) {
	t.Exec(`INSERT INTO ownerships (agora, agent, owner, deleted, transfers, former_mission, former_owner)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (agora, agent) DO UPDATE SET owner = excluded.owner,
			deleted = excluded.deleted, transfers = excluded.transfers, former_mission = excluded.former_mission,
			former_owner = excluded.former_owner`,
		t.agora, o.Agent, o.Owner, o.Deleted, o.Transfers, o.FormerMission, o.FormerOwner)
}

// Mission returns the number of an agent's conversation, also of one that is set aside, or 0.
func (t Ownerships) Mission(agent string) int64 {
	return t.Number(`SELECT COALESCE((SELECT mission FROM conversations WHERE agora = $1 AND agent = $2),
		(SELECT MAX(mission) FROM damaged WHERE agora = $1 AND agent = $2 AND pending), 0)`, t.agora, agent)
}

// Conversations returns up to limit of an owner's conversations, of the agents after one.
func (t Ownerships) Conversations(owner, after string, limit int) []*engine.Conversation {
	return t.books.Conversations.where(`agent IN (SELECT o.agent FROM ownerships o
		JOIN conversations c ON c.agora = o.agora AND c.agent = o.agent AND c.mission <> o.former_mission
		WHERE o.agora = $1 AND o.owner = $2 AND o.agent > $3 ORDER BY o.agent LIMIT $4) ORDER BY agent`,
		owner, after, limit)
}

// Forget deletes what an agent's name keeps apart from its conversation: its mail and its user: variables.
func (t Ownerships) Forget(agent string) {
	for _, name := range []string{"outbox", "inbox", "parked", "pollers", "presence", "kept_values"} {
		t.Exec(`DELETE FROM `+name+` WHERE agora = $1 AND agent = $2`, t.agora, agent)
	}
}
