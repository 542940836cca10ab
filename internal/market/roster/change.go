package roster

import (
	"math/rand/v2"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// NewPut returns the member for an agent that is put. It indexes a long catalog, so call it outside the writer.
func NewPut(who *agent.Definition) *Member {
	m := newMember(who, FromREST, nil)
	if m.isLarge() {
		m.Index()
	}
	return m
}

// Put adds or replaces an agent, given its file and the member from NewPut. It reports whether
// the agent is new. A remote seller that stays one keeps what it has registered.
func (r *Roster) Put(member *Member, file []byte) (added bool, err error) {
	who := member.Definition
	if who.Remote {
		if err := r.CheckUnlike(who.Name); err != nil {
			return false, err
		}
	}
	id := agora.ID(who.Name)
	old := r.ByID(id)
	if old != nil && old.Remote && old.Listing != nil && who.Remote && who.Role == agent.Seller {
		member = r.cache.registered(member, *old.Stated)
	} else {
		r.books.Listings.Delete(id)
	}
	r.books.Agents.Save(store.AgentRecord{Name: who.Name, File: file})
	r.set(id, member)
	return old == nil, nil
}

// Delete removes an agent, also one that has a file.
func (r *Roster) Delete(member *Member) {
	if member.Source != FromRegister {
		r.books.Agents.Save(store.AgentRecord{Name: member.Name})
	}
	r.books.Listings.Delete(agora.ID(member.Name))
	r.set(agora.ID(member.Name), nil)
}

// Registration is a remote seller's new listing, ready to be stored.
type Registration struct {
	listing       agora.Listing
	before, after *Member
}

// Prepare indexes a listing. That takes long for a large catalog, and may be done on a snapshot.
func (r *Roster) Prepare(listing agora.Listing) *Registration {
	before := r.ByID(agora.ID(listing.Seller))
	after := r.cache.registered(before, listing)
	if after.isLarge() {
		after.Index()
	}
	return &Registration{listing, before, after}
}

// Fits reports whether a registration, which may be nil, was prepared for its seller as that is now.
func (r *Roster) Fits(prepared *Registration) bool {
	return prepared != nil && prepared.before == r.ByID(prepared.after.id)
}

// Register lists a remote seller, which need not have been on the agora. The registration must fit.
func (r *Roster) Register(prepared *Registration) *Member {
	r.books.Listings.Save(prepared.listing)
	r.set(prepared.after.id, prepared.after)
	return prepared.after
}

// Unlist takes a remote seller out of the directory. One that had only registered is then gone.
func (r *Roster) Unlist(seller *Member) {
	var remaining *Member
	if seller.Source != FromRegister {
		remaining = newMember(seller.Definition, seller.Source, nil)
	}
	r.books.Listings.Delete(agora.ID(seller.Name))
	r.set(agora.ID(seller.Name), remaining)
}

// set replaces a member, or removes it if it is nil. The version's number is random
// because a counter could come up again after a rollback, for another roster.
func (r *Roster) set(id string, m *Member) {
	before := r.current()
	change := store.RosterChange{Previous: before.number, Agent: id}
	r.books.RosterChanges.Add(change)
	r.books.Roster = rand.Int64()
	r.loaded = before.next(r.books.Roster, slices.Concat(before.trail, []store.RosterChange{change}))
	r.loaded.replace(id, m)
	if !r.books.Failed() {
		r.cache.keep(r.loaded, true)
	}
}

// CheckUnlike refuses a new name that a reader could take for one on the agora.
func (r *Roster) CheckUnlike(name string) error {
	if r.ByID(agora.ID(name)) != nil {
		return nil
	}
	likeness, taken := agora.Likeness(name), ""
	for _, reserved := range []string{agora.Market, r.cache.Config.Rules.Directory} {
		if agora.Likeness(reserved) == likeness {
			taken = reserved
		}
	}
	if m := r.current().alike(likeness); m != nil {
		taken = m.Name
	}
	if taken != "" {
		return agora.Errorf(agora.CodeNameTaken, "the name %q looks too much like %q, which is taken", name, taken)
	}
	return nil
}
