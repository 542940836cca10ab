package roster

import (
	"slices"

	"github.com/agora/agora/agora"
)

// Vouched returns an item of the seller's with only the names that the operator has given it: in the seller's agent
// file, or in the agora's products. A SKU or GTIN that the seller has given itself stays, but is marked as unverified.
func (m *Member) Vouched(item agora.Item, products agora.Products) agora.Item {
	if !m.Remote {
		return item
	}
	// A product takes the item by its name, or by a SKU that is written with this seller's name.
	named := agora.Item{Item: item.Item}
	if item.SKU != "" {
		named.SKU = m.Name + "/" + item.SKU
	}
	aliases := products.Join(agora.Listing{Catalog: []agora.Ware{{Item: named}}}).Catalog[0].Aliases
	stated := agora.Item{Item: item.Item, Variant: item.Variant, Size: item.Size}
	codes := agora.Item{SKU: item.SKU, GTIN: item.GTIN}
	item.Unverified = item.SKU+item.GTIN != ""
	for _, ware := range m.Shop.Catalog {
		if !stated.Is(agora.Item{Item: ware.Item.Item, Variant: ware.Variant, Size: ware.Size}) {
			continue
		}
		sameCodes := agora.Item{SKU: ware.SKU, GTIN: ware.GTIN}.Is(codes)
		if sameCodes || item.SKU == "" || ware.SKU == "" {
			aliases = append(aliases, ware.Aliases...)
		}
		item.Unverified = item.Unverified && !sameCodes
	}
	item.Aliases = aliases
	return item
}

// VouchedPrices keeps a buyer from planning on a name that would not count.
func (m *Member) VouchedPrices(prices []agora.Quote, products agora.Products) []agora.Quote {
	prices = slices.Clone(prices)
	for i := range prices {
		prices[i].Item = m.Vouched(prices[i].Item, products)
	}
	return prices
}

// Unearned returns those of some tags that the agora verifies and the seller's agent file does not have.
// The seller may be nil.
func (m *Member) Unearned(tags []string, rules agora.Rules) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		return !hasTag(rules.VerifiedTags, tag) || m != nil && hasTag(m.Shop.Tags, tag)
	})
}

// hasTag goes by likeness, so that a tag that only looks like a verified one is no way round.
func hasTag(tags []string, tag string) bool {
	return slices.ContainsFunc(tags, func(other string) bool { return agora.Likeness(other) == agora.Likeness(tag) })
}
