package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
)

// Presence knows which remote agents are online.
type Presence struct{ *Turn }

// Get returns what a remote agent last said of itself.
func (t Presence) Get(id string) (online, known bool) { return t.books.Presence.Get(id) }

// Set notes whether a remote agent is online. It may say so before it
// registers. One that is gets the receipts that it may have missed, also if it was
// never seen to go, as when its will died with the broker.
func (t Presence) Set(id string, online bool) {
	if online {
		t.returned(id, t.books.Outbox.TakeParked(id))
	} else {
		t.note(id, false)
	}
}

func (t Presence) returned(id string, missed []agora.Message) {
	t.note(id, true)
	for _, receipt := range missed {
		t.books.Outbox.Add(id, receipt)
		t.Posted = true
	}
}

func (t Presence) note(id string, online bool) {
	member := t.Roster.ByID(id)
	if member != nil && !member.Remote {
		return
	}
	event := store.Event{Type: store.EventAgent, Agent: id, Change: "offline"}
	if member != nil {
		event.Agent = member.Name
	}
	if online {
		event.Change = "online"
	}
	if t.books.Presence.Set(id, online) {
		t.announce(event)
	}
}

// isOffline is false for an agent that has never said anything of its presence.
func (t Presence) isOffline(m *roster.Member) bool {
	return m.Remote && t.saidOffline(agora.ID(m.Name))
}

func (t Presence) saidOffline(id string) bool {
	online, known := t.books.Presence.Get(id)
	return known && !online
}
