package agora

import (
	"maps"
	"slices"

	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/prose"
)

// Products is the operator's word that some names, SKUs or GTINs are one product. It holds them by the product's name.
// "Acme/1001" stands for the SKU 1001 of the seller Acme alone.
type Products map[string][]string

// Join returns a listing in which each ware of a product has the product's name and all its members as aliases.
// Search and the counting of goals then need to know nothing of products.
func (p Products) Join(listing Listing) Listing {
	if len(p) == 0 {
		return listing
	}
	byKey := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		names := append([]string{name}, p[name]...)
		for _, member := range names {
			byKey[prose.NameKey(member)] = append(byKey[prose.NameKey(member)], name)
			if key := gtin.Key(member); key != "" {
				byKey[key] = append(byKey[key], name)
			}
		}
	}
	listing.Catalog = slices.Clone(listing.Catalog)
	for i := range listing.Catalog {
		item := &listing.Catalog[i].Item
		keys := []string{prose.NameKey(item.Item), gtin.Key(item.GTIN)}
		if item.SKU != "" {
			keys = append(keys, prose.NameKey(item.SKU), prose.NameKey(listing.Seller+"/"+item.SKU))
		}
		for _, key := range keys {
			for _, name := range byKey[key] {
				item.join(listing.Seller, append([]string{name}, p[name]...))
			}
		}
	}
	return listing
}

// join adds the names of a product to the aliases, if the item is one of them.
func (i *Item) join(seller string, names []string) {
	isOwn := func(name string) bool {
		return SameName(i.Item, name) || i.hasCode(name) || i.SKU != "" && sameSKU(seller+"/"+i.SKU, name)
	}
	if !slices.ContainsFunc(names, isOwn) {
		return
	}
	for _, name := range names {
		if !isOwn(name) && !slices.Contains(i.Aliases, name) {
			i.Aliases = append(slices.Clip(i.Aliases), name)
		}
	}
}
