package roster

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// vouchers is what the operator has said of a remote seller's wares.
type vouchers struct {
	// filed holds the wares of its agent file, by the prose.NameKey of their items.
	filed map[string][]*agora.Ware
	// joined holds the names that products give to its listed wares, by item and SKU.
	joined map[[2]string][]string
}

func (m *Member) newVouchers(products agora.Products) vouchers {
	v := vouchers{map[string][]*agora.Ware{}, map[[2]string][]string{}}
	for i := range m.Shop.Catalog {
		key := prose.NameKey(m.Shop.Catalog[i].Item.Item)
		v.filed[key] = append(v.filed[key], &m.Shop.Catalog[i])
	}
	if len(products) == 0 {
		return v
	}
	// A product takes a ware by its name, or by a SKU that is written with this seller's name.
	named := make([]agora.Ware, len(m.Listing.Catalog))
	for i, ware := range m.Listing.Catalog {
		named[i].Item = agora.Item{Item: ware.Item.Item, SKU: m.Name + "/" + ware.SKU}
	}
	for i, ware := range products.Join(agora.Listing{Catalog: named}).Catalog {
		v.joined[[2]string{ware.Item.Item, m.Listing.Catalog[i].SKU}] = slices.Clip(ware.Aliases)
	}
	return v
}

// Vouched returns an item of a listed seller's with only the names that the operator has given it: in the seller's
// agent file, or in the agora's products. A SKU or GTIN that the seller has given itself is marked as unverified.
func (m *Member) Vouched(item agora.Item) agora.Item {
	if !m.Remote {
		return item
	}
	v := m.vouchers()
	stated := agora.Item{Item: item.Item, Variant: item.Variant, Size: item.Size}
	codes := agora.Item{SKU: item.SKU, GTIN: item.GTIN}
	item.Aliases, item.Unverified = v.joined[[2]string{item.Item, item.SKU}], item.SKU+item.GTIN != ""
	for _, ware := range v.filed[prose.NameKey(item.Item)] {
		if !stated.Is(agora.Item{Item: ware.Item.Item, Variant: ware.Variant, Size: ware.Size}) {
			continue
		}
		sameCodes := agora.Item{SKU: ware.SKU, GTIN: ware.GTIN}.Is(codes)
		if sameCodes || item.SKU == "" || ware.SKU == "" {
			item.Aliases = append(item.Aliases, ware.Aliases...)
		}
		item.Unverified = item.Unverified && !sameCodes
	}
	return item
}

// VouchedPrices keeps a buyer from planning on a name that would not count.
func (m *Member) VouchedPrices(prices []agora.Quote) []agora.Quote {
	prices = slices.Clone(prices)
	for i := range prices {
		prices[i].Item = m.Vouched(prices[i].Item)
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
