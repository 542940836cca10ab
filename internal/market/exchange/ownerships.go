package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
	"maps"
	"slices"
)

// Ownerships keeps the stored owner of each buyer in step with its definition. Conversations, mail and tokens are
// stored by an agent's name, so it also sees to it that none of them passes from one owner to the next.
type Ownerships struct{ *Turn }

// Buyers returns the ids of the buyers that an owner has now, in order.
func (t Ownerships) Buyers(owner string) []string { return t.books.Ownerships.Buyers(owner) }

// Conversations returns up to limit of an owner's conversations, of the agents after the one with an id.
func (t Ownerships) Conversations(owner, after string, limit int) []*engine.Conversation {
	return t.books.Ownerships.Conversations(owner, after, limit)
}

// Events returns up to limit of the events that an owner may see, after the one with an id.
func (t Ownerships) Events(owner string, after int64, limit int) []store.Event {
	return t.books.Events.For(owner, after, limit)
}

// followFiles takes up the owners in the agents' files, at a start or a reload.
func (t Ownerships) followFiles(files *roster.Roster, agents []*agent.Definition) error {
	unsettled := map[string]store.Ownership{}
	for _, held := range t.books.Ownerships.All() {
		unsettled[held.Agent] = held
	}
	for _, who := range agents {
		id := agora.ID(who.Name)
		if held := unsettled[id]; held.Owner == agora.ID(who.Owner) && !held.Deleted {
			delete(unsettled, id)
		} else {
			unsettled[id] = held
		}
	}
	for _, id := range slices.Sorted(maps.Keys(unsettled)) {
		if files.Overridden(id) {
			continue
		}
		if err := t.follow(id, files.File(id)); err != nil {
			return err
		}
	}
	return nil
}

// follow takes up an agent's definition, which is nil if the agent is gone.
func (t Ownerships) follow(id string, who *agent.Definition) error {
	was := t.books.Ownerships.Get(id)
	is := was
	is.Deleted = who == nil && was.Owner != ""
	if who != nil {
		is.Owner = agora.ID(who.Owner)
	}
	if is == was {
		return nil
	}
	if was.Owner != "" && !was.Deleted {
		// The owner may hold them. With the name free, such a token could even register a seller.
		t.books.RevokeAgentTokens(t.books.Agora(), id, t.Wall)
	}
	if was.Owner != "" && is.Owner != was.Owner {
		if err := t.transfer(was, &is, who.Name); err != nil {
			return err
		}
	}
	if is.Owner != "" && is.Owner == is.FormerOwner {
		is.FormerMission, is.FormerOwner = 0, ""
	}
	t.books.Ownerships.Save(is)
	return nil
}

// transfer stops a buyer's conversation and keeps it from the next owner. It is not cleared, since the cause may be
// a slip in a file: giving the buyer back brings it back.
func (t Ownerships) transfer(was store.Ownership, is *store.Ownership, name string) error {
	if err := t.Agents.halt(was.Agent, "the buyer's owner has changed"); err != nil {
		return err
	}
	if !was.Deleted {
		t.announceTo(was.Owner, store.Event{Type: store.EventAgent, Agent: name, Change: "transferred"})
	}
	t.books.Ownerships.Forget(was.Agent)
	is.Transfers++
	if mission := t.books.Ownerships.Mission(was.Agent); mission != was.FormerMission {
		is.FormerMission, is.FormerOwner = mission, was.Owner
	}
	return nil
}

// isFormer reports whether an agent still has the conversation that it had under a former owner.
func (t Ownerships) isFormer(held store.Ownership) bool {
	return held.FormerMission != 0 && held.FormerMission == t.books.Ownerships.Mission(held.Agent)
}

// checkCurrent refuses to go on with a conversation that a buyer had under a former owner.
func (t Ownerships) checkCurrent(name string) error {
	if t.isFormer(t.books.Ownerships.Get(agora.ID(name))) {
		return formerConversation(name)
	}
	return nil
}

// keepsOrder reports whether a buyer, as it is now, is the one that made an order under its name.
// An order stays with its owner when the buyer is given away, or when another takes the name.
func (t Ownerships) keepsOrder(buyer, orderID string, mission int64) bool {
	held := t.books.Ownerships.Get(agora.ID(buyer))
	if !held.EverOwned() {
		return true
	}
	owner := t.Ledger.Receipts.OwnerOf(orderID)
	// A buyer that gets its first owner goes on with its conversation.
	return owner == held.Owner || owner == "" && mission == t.books.Ownerships.Mission(held.Agent) && !t.isFormer(held)
}

// talkFor leaves a model seller, as it answers a buyer, only its talk with buyers of the same owner, since
// a buyer could have it repeat the rest. Talk under a name that has changed hands may be a former owner's.
func (t Ownerships) talkFor(buyer, seller string, talk []agent.Line) []agent.Line {
	owner, hidden := t.books.Ownerships.Get(agora.ID(buyer)).Owner, map[string]bool{}
	return slices.DeleteFunc(talk, func(line agent.Line) bool {
		party := line.From
		if line.Receipt != nil {
			party = line.Receipt.Buyer
		} else if party == seller {
			party = line.TargetAgent
		}
		if _, known := hidden[party]; !known {
			held := t.books.Ownerships.Get(agora.ID(party))
			hidden[party] = held.Owner != owner || held.Transfers > 0
		}
		return hidden[party]
	})
}

func formerConversation(name string) error {
	return agora.Errorf(agora.CodeConflict,
		`%s has a conversation from before its "owner" changed: clear it first`, name)
}

// Transferred reports whether the buyer with an id still has the conversation that it had under a former owner.
func (t Ownerships) Transferred(id string) bool { return t.isFormer(t.books.Ownerships.Get(id)) }
