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
	// Fault says why an agent that was put over REST no longer fits the configuration.
	Fault        error
	id, likeness string
	index        func() *agora.Directory
}

func newMember(who *agent.Definition, source Source, registered *agora.Listing) *Member {
	m := &Member{Definition: who, Source: source, id: agora.ID(who.Name), likeness: agora.Likeness(who.Name)}
	if who.Role == agent.Seller {
		m.Listing = &who.Shop.Listing
		if who.Remote {
			m.Listing = registered
		}
	}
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
func registered(m *Member, listing agora.Listing) *Member {
	switch {
	case m == nil:
		return newMember(&agent.Definition{Name: listing.Seller, Role: agent.Seller, Remote: true}, FromRegister, &listing)
	case m.Fault != nil:
		return m
	}
	listing.Seller = m.Name
	return newMember(m.Definition, m.Source, &listing)
}

// Index returns a directory of a listed seller alone.
func (m *Member) Index() *agora.Directory { return m.index() }

// Lots returns the size of a lot for each line of a seller's offer, or nil if the catalog has lost one of them.
func (m *Member) Lots(offer agora.Offer) (lots []int64) {
	for _, item := range offer.Items {
		nth, err := m.Listing.Find(item)
		if err != nil {
			return nil
		}
		lots = append(lots, max(m.Listing.Catalog[nth].Quantity, 1))
	}
	return lots
}

// VouchedAliases returns the aliases that the operator has given an item in the seller's agent file.
func (m *Member) VouchedAliases(item agora.Item) []string {
	if !m.Remote {
		return item.Aliases
	}
	var aliases []string
	for _, ware := range m.Shop.Catalog {
		if (agora.Item{Item: item.Item, Variant: item.Variant}).Is(ware.Item) {
			aliases = append(aliases, ware.Aliases...)
		}
	}
	return aliases
}

// VouchedPrices keeps a buyer from planning on an alias that would not count.
func (m *Member) VouchedPrices(prices []agora.Quote) []agora.Quote {
	prices = slices.Clone(prices)
	for i := range prices {
		prices[i].Aliases = m.VouchedAliases(prices[i].Item)
	}
	return prices
}
