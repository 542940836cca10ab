package agora

import (
	"cmp"
	"slices"

	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/search"
)

// Find returns the index of the ware that an offered item is taken from. It reads the whole catalog.
func (l Listing) Find(item Item) (int, error) {
	all := make([]int, len(l.Catalog))
	for i := range all {
		all[i] = i
	}
	return l.findAmong(all, item)
}

// Find is [Listing.Find] for the directory of one seller. It reads only the wares that have the item's name or code.
func (d *Directory) Find(item Item) (int, error) {
	l := d.lookup()
	for seller := range l.index.Sellers() {
		var wares []int
		for _, e := range l.candidates(Item{Item: item.Item, SKU: item.SKU, GTIN: item.GTIN}) {
			wares = append(wares, e.Ware())
		}
		slices.Sort(wares)
		return listingOf(seller).findAmong(slices.Compact(wares), item)
	}
	return 0, Errorf(CodeUnknownItem, "nobody lists %q", item.Label())
}

func (l Listing) findAmong(wares []int, item Item) (int, error) {
	anyVariant := item
	anyVariant.Variant = ""
	named := slices.DeleteFunc(wares, func(i int) bool { return !l.Catalog[i].Is(anyVariant) })
	key := item.Key()
	for _, i := range named {
		if l.Catalog[i].Key() == key {
			return i, nil
		}
	}
	// A ware that is listed without a variant supplies every variant.
	for _, variant := range []string{item.Variant, ""} {
		isOther := func(i int) bool { return !SameName(l.Catalog[i].Variant, variant) }
		fitting := slices.DeleteFunc(slices.Clone(named), isOther)
		if len(fitting) > 0 {
			return l.onlyOne(fitting, item)
		}
	}
	if len(named) == 1 && item.Variant == "" {
		return named[0], nil
	}
	if len(named) > 0 && l.Catalog[named[0]].Variant != "" {
		return 0, Errorf(CodeUnknownItem, "%s lists %q only in other variants, such as %q",
			l.Seller, item.Name(), l.Catalog[named[0]].Variant)
	}
	return 0, Errorf(CodeUnknownItem, "%q is not in the catalog of %s", item.Label(), l.Seller)
}

// onlyOne refuses to choose among wares that differ in size or code. A ware's own code goes before that of its product.
func (l Listing) onlyOne(fitting []int, item Item) (int, error) {
	code := cmp.Or(item.SKU, item.GTIN, item.Item)
	own := slices.DeleteFunc(slices.Clone(fitting), func(i int) bool { return !l.Catalog[i].hasCode(code) })
	if len(own) > 0 {
		fitting = own
	}
	if len(fitting) > 1 && slices.ContainsFunc(fitting, func(i int) bool { return l.Catalog[i].isDetailed() }) {
		return 0, Errorf(CodeUnknownItem, `%s lists %q as %q and as %q: add its "sku" or "size"`,
			l.Seller, item.Label(), l.Catalog[fitting[0]].Label(), l.Catalog[fitting[1]].Label())
	}
	return fitting[0], nil
}

// codeKey is the same for SKUs and GTINs that may be equal.
func codeKey(code string) string { return cmp.Or(gtin.Key(code), keyOf(code)) }

// candidates returns, in order, the entries that may be of a wanted item.
func (l lookup) candidates(wanted Item) []search.Entry {
	name := cmp.Or(wanted.SKU, wanted.GTIN, wanted.Item)
	return search.Union(l.Named(name, wanted.Variant), l.Coded(codeKey(name)))
}
