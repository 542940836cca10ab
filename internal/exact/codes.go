package exact

import (
	"fmt"
	"maps"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/prose"
)

// A SKU is its seller's own, so two sellers may use one for different things. A goal or a product that has nothing but
// the SKU would take both. They may also be one thing under two names, so these are notes for a person, not errors.

// SharedSKUs notes the SKUs by which alone some goals name their goods, and that stand for goods of different names.
func SharedSKUs(goals []agora.Goal, directory *agora.Directory) (notes []string) {
	for _, goal := range goals {
		for _, way := range goal.Ways() {
			for _, need := range way.Needs {
				if need.SKU == "" || need.Item.Item != "" {
					continue
				}
				query := agora.Message{Items: []agora.Item{need.Item}, Tags: need.SellerTags}
				if uses := usesOf(need.SKU, directory.Search(query)); uses != "" {
					notes = append(notes, uses+`, and both count: add the "item" that is meant`)
				}
			}
		}
	}
	return slices.Compact(notes)
}

// SharedProductSKUs does the same for the members of products.
func SharedProductSKUs(products agora.Products, directory *agora.Directory) (notes []string) {
	for _, name := range slices.Sorted(maps.Keys(products)) {
		for _, member := range products[name] {
			uses := usesOf(member, directory.Search(agora.Message{Items: []agora.Item{{SKU: member}}}))
			if uses != "" {
				notes = append(notes, fmt.Sprintf(
					`%s, and both count as %q: write "SELLER/%s" for each seller that is meant`, uses, name, member))
			}
		}
	}
	return notes
}

// usesOf names two wares that have a SKU and neither name nor GTIN in common, or returns "".
func usesOf(sku string, matches []agora.Match) string {
	var first *agora.Item
	var firstSeller string
	for _, match := range matches {
		for _, line := range match.Wares {
			switch item := &match.Catalog[line.Index].Item; {
			case !(agora.Item{SKU: item.SKU}).Is(agora.Item{SKU: sku}):
			case first == nil:
				first, firstSeller = item, match.Seller
			case !gtin.Same(first.GTIN, item.GTIN) && !agora.SameName(first.Item, item.Item):
				return fmt.Sprintf("the SKU %q is %q at %s and %q at %s",
					sku, first.Name(), firstSeller, item.Name(), match.Seller)
			}
		}
	}
	return ""
}

// UnusedMembers notes the members of products that no ware is, since a slip there silently leaves a seller out.
func UnusedMembers(products agora.Products, listings []agora.Listing) (notes []string) {
	if len(products) == 0 {
		return nil
	}
	listed := map[string]bool{}
	for _, listing := range listings {
		for _, ware := range listing.Catalog {
			listed[prose.NameKey(ware.Item.Item)], listed[gtin.Key(ware.GTIN)] = true, true
			listed[prose.NameKey(ware.SKU)], listed[prose.NameKey(listing.Seller+"/"+ware.SKU)] = true, true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(products)) {
		for _, member := range products[name] {
			found := listed[prose.NameKey(member)] || gtin.Key(member) != "" && listed[gtin.Key(member)]
			if !found && len(notes) < mostNotes {
				notes = append(notes, fmt.Sprintf("%q has %q, which is no listed item, SKU or GTIN", name, member))
			}
		}
	}
	return notes
}
