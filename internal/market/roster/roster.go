// Package roster says who is on an agora, and what its sellers list. The agents' files are the
// base. Agents that were put or deleted over REST, and sellers that have registered, are stored
// and laid over them.
package roster

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/store"
)

// Roster is an agora's agents as one transaction sees them.
type Roster struct {
	cache *Cache
	books *store.Books
	// loaded is nil until it is first needed.
	loaded *version
}

// In returns the roster in an agora's books.
func (c *Cache) In(books *store.Books) *Roster { return &Roster{cache: c, books: books} }

func (r *Roster) current() *version {
	if r.loaded == nil {
		r.loaded = r.cache.versionIn(r.books)
	}
	return r.loaded
}

// Load brings the cache up to date with this transaction. Called on a snapshot, it spares the writer that work.
func (r *Roster) Load() { r.current() }

// ByID returns the agent with an id, or nil.
func (r *Roster) ByID(id string) *Member { return r.current().member(id) }

// hintReach is how many names on either side of an unknown one, by the alphabet, are tried as its right spelling.
const hintReach = 250

// Member returns the agent with a name or an id.
func (r *Roster) Member(name string) (*Member, error) {
	return r.find(name, func(*Member) bool { return true })
}

// find is Member among some of the agents. Not even its hint names another.
func (r *Roster) find(name string, among func(*Member) bool) (*Member, error) {
	id, config := agora.ID(name), r.cache.Config
	if m := r.ByID(id); m != nil && among(m) {
		return m, m.Err
	}
	directory := config.Rules.Directory
	if id == agora.ID(directory) {
		return nil, agora.Errorf(agora.CodeUnknownAgent, "%s is the directory, which only answers QUERY", directory)
	}
	hint := spell.Hint(name, append(r.current().namesAround(id, hintReach, among), directory))
	return nil, agora.Errorf(agora.CodeUnknownAgent, "there is no agent %q on the agora %s%s", name, config.Name, hint)
}

// Members returns all agents in the order of their ids.
func (r *Roster) Members() []*Member { return r.current().byID.Items() }

// Directory returns the index of the sellers that are listed.
func (r *Roster) Directory() *agora.Directory { return (*agora.Directory)(r.current().index) }

// SellerNames returns the names of the sellers that are listed, or nil if there are more than limit.
func (r *Roster) SellerNames(limit int) (names []string) {
	for seller := range r.current().index.Sellers() {
		if len(names) == limit {
			return nil
		}
		names = append(names, r.ByID(seller.Listing.ID()).Listing.Seller)
	}
	return names
}

// SellerTags returns up to limit distinct tags of the sellers that are listed.
func (r *Roster) SellerTags(limit int) (tags []string) {
	seen := map[string]bool{}
	for seller := range r.current().index.Sellers() {
		for _, tag := range r.ByID(seller.Listing.ID()).Listing.Tags {
			if len(tags) == limit {
				return tags
			}
			if !seen[tag] {
				seen[tag] = true
				tags = append(tags, tag)
			}
		}
	}
	return tags
}

// HostedBuyer returns a buyer that the server runs. It returns a remote buyer too, with its refusal.
func (r *Roster) HostedBuyer(name string) (*Member, error) {
	member, err := r.Member(name)
	switch {
	case err != nil:
		return nil, err
	case member.Role != agent.Buyer:
		return nil, agora.Errorf(agora.CodeWrongRole,
			"%s is a seller, and only a buyer has a mission to go on with", member.Name)
	case member.Remote:
		return member, agora.Errorf(agora.CodeWrongRole, "%s is a remote buyer, which makes its own plans", member.Name)
	}
	return member, nil
}

// ListedSeller returns a seller that can be dealt with. Buyers are shown its refusal,
// so that does not tell of an owner's buyer.
func (r *Roster) ListedSeller(name string) (*Member, error) {
	member, err := r.find(name, func(m *Member) bool { return m.Owner == "" })
	switch {
	case err != nil:
		return nil, err
	case member.Role != agent.Seller:
		return nil, agora.Errorf(agora.CodeUnknownAgent, "%s is not a seller; ask %s who is",
			member.Name, r.cache.Config.Rules.Directory)
	case member.Listing == nil:
		return nil, agora.Errorf(agora.CodeUnknownAgent, "%s is not in the directory now", member.Name)
	}
	return member, nil
}

// HostedSeller returns a listed seller that the server runs.
func (r *Roster) HostedSeller(name string) (*Member, error) {
	seller, err := r.ListedSeller(name)
	if err == nil && seller.Remote {
		return nil, agora.Errorf(agora.CodeUnknownAgent, "%s no longer runs on this server", name)
	}
	return seller, err
}
