package roster

import (
	"slices"
	"sync"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Source says where an agent was defined.
type Source string

// The sources.
const (
	FromFile     Source = "file"
	FromREST     Source = "rest"
	FromRegister Source = "register"
)

// Member is an agent on the agora. It does not change.
type Member struct {
	*agent.Definition
	Source Source
	// Listing is nil for a buyer, and for a remote seller that has not registered.
	Listing *agora.Listing
	// Stated is what a remote seller has registered. Its Listing is that under the agora's products and verified tags.
	Stated *agora.Listing
	// Err says why an agent that was put over REST no longer fits the configuration.
	Err                error
	id, likeness       string
	detailed, hasStock bool
	index              func() *agora.Directory
	// vouchers is nil unless the seller has registered.
	vouchers func() vouchers
}

func newMember(who *agent.Definition, source Source, registered *agora.Listing) *Member {
	m := &Member{Definition: who, Source: source, id: agora.ID(who.Name), likeness: agora.Likeness(who.Name)}
	if who.Role == agent.Seller {
		m.Listing = &who.Shop.Listing
		if who.Remote {
			m.Listing = registered
		}
	}
	m.detailed = m.Listing != nil && m.Listing.Detailed()
	m.hasStock = m.Listing != nil &&
		slices.ContainsFunc(m.Listing.Catalog, func(w agora.Ware) bool { return w.Stock != nil })
	m.index = sync.OnceValue(m.newIndex)
	return m
}

func (m *Member) newIndex() *agora.Directory { return agora.NewDirectory([]agora.Listing{*m.Listing}) }

// isLarge reports whether a seller lists so many names that its own index is worth building ahead of use.
// Smaller ones are indexed when they are first asked, which spares the memory for those that never are.
func (m *Member) isLarge() bool {
	const most = 32
	if m.Listing == nil {
		return false
	}
	names := 0
	for _, ware := range m.Listing.Catalog {
		names += 1 + len(ware.Aliases)
	}
	return names > most
}

// segment returns the seller's listing as it goes into the directory.
func (m *Member) segment() *agora.Directory {
	if m.isLarge() {
		return m.Index()
	}
	return m.newIndex()
}

// registered returns a member, which may be nil, with the listing that it sent.
func (c *Cache) registered(m *Member, stated agora.Listing) *Member {
	switch {
	case m == nil:
		who := &agent.Definition{Name: stated.Seller, Role: agent.Seller, Remote: true}
		m = &Member{Definition: who, Source: FromRegister}
	case m.Err != nil:
		return m
	}
	stated.Seller = m.Name
	listing := c.Config.Rules.Products.Join(stated)
	// The seller may have registered before the agora verified a tag.
	if unearned := m.Unearned(listing.Tags, c.Config.Rules); len(unearned) > 0 {
		isUnearned := func(tag string) bool { return slices.Contains(unearned, tag) }
		listing.Tags = slices.DeleteFunc(slices.Clone(listing.Tags), isUnearned)
	}
	m = newMember(m.Definition, m.Source, &listing)
	m.Stated = &stated
	m.vouchers = sync.OnceValue(func() vouchers { return m.newVouchers(c.Config.Rules.Products) })
	return m
}

// Index returns a directory of a listed seller alone.
func (m *Member) Index() *agora.Directory { return m.index() }

// Find returns the ware that an item of a listed seller is taken from.
func (m *Member) Find(item agora.Item) (agora.Ware, error) {
	const mostRead = 32
	find := m.Listing.Find
	if len(m.Listing.Catalog) > mostRead {
		find = m.Index().Find
	}
	nth, err := find(item)
	if err != nil {
		return agora.Ware{}, err
	}
	return m.Listing.Catalog[nth], nil
}

// Detailed reports whether a listed seller has terms, or wares with details.
func (m *Member) Detailed() bool { return m.detailed }

// HasStock reports whether any ware of a listed seller has a limited stock.
func (m *Member) HasStock() bool { return m.hasStock }
