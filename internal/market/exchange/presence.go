package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/roster"
)

// Presence knows which remote agents are online.
type Presence struct{ *Turn }

// Get reports whether a remote agent is online. A seller that polls is, whatever its last will has said,
// and one that has left MQTT and stopped polling is not. Otherwise it is as the agent last said.
func (t Presence) Get(id string) (online, known bool) {
	poller, _ := t.books.Pollers.Get(id)
	switch {
	case t.Wall.Before(poller.OnlineUntil):
		return true, true
	case poller.Sends && !poller.OnlineUntil.IsZero():
		return false, true
	}
	return t.books.Presence.Get(id)
}

// Set notes whether a remote agent is online. It may say so before it
// registers. One that is gets the receipts that it may have missed, also if it was
// never seen to go, as when its will died with the broker.
func (t Presence) Set(id string, online bool) {
	if online {
		t.returned(id, append(t.books.Outbox.TakeParked(id), t.Mailboxes.leaveHTTP(id)...))
	} else {
		t.note(id, false)
		// A poll that is under way must look again, to show that its seller is still there.
		t.Posted = append(t.Posted, id)
	}
}

func (t Presence) returned(id string, missed []agora.Message) {
	t.note(id, true)
	t.Mail.resend(id, missed)
}

func (t Presence) note(id string, online bool) {
	member := t.Roster.ByID(id)
	if member != nil && !member.Remote {
		return
	}
	who, change := &agent.Definition{Name: id, Role: agent.Seller}, "offline"
	if member != nil {
		who = member.Definition
	} else if t.books.Ownerships.Get(id).Owner != "" {
		who.Role = agent.Buyer // the will of one that was deleted
	}
	if online {
		change = "online"
	}
	poller, _ := t.books.Pollers.Get(id)
	changed := t.books.Presence.Set(id, online)
	if changed && !t.Wall.Before(poller.OnlineUntil) {
		t.announceAgent(who, change)
	}
}

// isOffline is false for an agent that has never said anything of its presence.
func (t Presence) isOffline(m *roster.Member) bool {
	if !m.Remote {
		return false
	}
	online, known := t.Get(agora.ID(m.Name))
	return known && !online
}

func (t Presence) saidOffline(id string) bool {
	online, known := t.books.Presence.Get(id)
	return known && !online
}
