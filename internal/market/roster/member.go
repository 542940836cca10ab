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
	Fault    error
	likeness string
	index    func() *agora.Directory
}

func newMember(who *agent.Definition, source Source, registered *agora.Listing) *Member {
	m := &Member{Definition: who, Source: source, likeness: agora.Likeness(who.Name)}
	if who.Role == agent.Seller {
		if m.Listing = &who.Shop.Listing; who.Remote {
			m.Listing = registered
		}
	}
	m.index = sync.OnceValue(func() *agora.Directory { return agora.NewDirectory([]agora.Listing{*m.Listing}) })
	return m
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
