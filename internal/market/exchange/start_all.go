package exchange

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// hostedBuyers are the ids of those on one version of the roster, in order.
type hostedBuyers struct {
	roster int64
	ids    []string
}

// listBuyers sorts the roster, and keeps the result for the turns that go on with a start.
func (t Conversations) listBuyers() []string {
	buyers := &hostedBuyers{roster: t.books.Roster}
	for _, member := range t.Roster.Members() {
		if member.Role == agent.Buyer && !member.Remote {
			buyers.ids = append(buyers.ids, agora.ID(member.Name))
		}
	}
	t.buyers.Store(buyers)
	return buyers.ids
}

// Startable returns the ids of all hosted buyers but some, or why one of them would refuse a call. It only reads.
func (t Conversations) Startable(leftOut ...string) (buyers []string, err error) {
	for _, id := range t.listBuyers() {
		if slices.Contains(leftOut, id) {
			continue
		}
		member, err := t.Roster.HostedBuyer(id)
		if err == nil || member != nil && t.Stored(id) != nil {
			_, err = t.ongoing(member)
		}
		if err != nil {
			return nil, err
		}
		buyers = append(buyers, id)
	}
	return buyers, nil
}

// StartAll begins to set the hosted buyers running, and leaves out those that refuse a call. What is too much
// for one turn is stored for StartMore. A simulated clock stands still until all have been started.
func (t Conversations) StartAll() error {
	if err := t.Periods.start(); err != nil {
		return err
	}
	if buyers := t.knownBuyers(); len(buyers) > 0 {
		t.books.Starting = buyers[0]
	}
	return t.StartMore()
}

// Starting reports whether there are buyers left for StartMore.
func (t Conversations) Starting() bool { return t.books.Starting != "" }

// StartMore goes on with StartAll.
func (t Conversations) StartMore() error {
	if !t.Starting() {
		return nil
	}
	buyers := t.knownBuyers()
	next, _ := slices.BinarySearch(buyers, t.books.Starting)
	for _, id := range buyers[next:] {
		if t.work.exhausted() {
			t.books.Starting, t.Alarm = id, agora.Earliest(t.Alarm, t.Wall)
			return nil
		}
		t.work.add(1)
		if member := t.Roster.ByID(id); member == nil || member.Err != nil {
			continue
		}
		if err := t.Call(id, engine.ToTheEnd); err != nil && agora.CodeOf(err) == "" {
			return err
		}
	}
	t.books.Starting = ""
	return nil
}

func (t Conversations) knownBuyers() []string {
	if known := t.buyers.Load(); known != nil && known.roster == t.books.Roster {
		return known.ids
	}
	return t.listBuyers()
}
