package agora

import (
	"slices"
	"strings"

	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/search"
)

// Directory is an index of who sells what. It does not change once built.
// Each of its methods does a bounded amount of work, and returns what it found within that.
type Directory search.Index

// NewDirectory indexes the listings, which must not be changed afterwards.
func NewDirectory(listings []Listing) *Directory {
	all := make([]search.Listing, len(listings))
	for i := range listings {
		all[i] = (*indexedListing)(&listings[i])
	}
	return (*Directory)(search.New(all))
}

// indexedListing is a listing as the index reads it.
type indexedListing Listing

func (l *indexedListing) ID() string    { return ID(l.Seller) }
func (l *indexedListing) About() string { return l.Description + " " + strings.Join(l.Tags, " ") }
func (l *indexedListing) Len() int      { return len(l.Catalog) }

func (l *indexedListing) Ware(i int) search.Ware {
	ware := &l.Catalog[i]
	return search.Ware{Item: ware.Item.Item, Variant: ware.Variant, Aliases: ware.Aliases}
}

func (l *indexedListing) Detailed() bool { return (*Listing)(l).Detailed() }

func (l *indexedListing) Codes(i int) [2]string {
	ware := &l.Catalog[i]
	return [2]string{codeKey(ware.SKU), codeKey(ware.GTIN)}
}

func listingOf(seller *search.Seller) *Listing { return (*Listing)(seller.Listing.(*indexedListing)) }

// wareOf returns nil for the entry of a seller's description.
func wareOf(e search.Entry) *Ware {
	if e.Ware() == search.NoWare {
		return nil
	}
	return &listingOf(e.Seller()).Catalog[e.Ware()]
}

// lookup is the work on one query. All of it counts toward one limit.
type lookup struct {
	*search.Query
	index *search.Index
}

func (d *Directory) lookup() lookup {
	index := (*search.Index)(d)
	return lookup{index.Query(), index}
}

// best returns the entries that fit some words best.
func (l lookup) best(words []string) []search.Entry {
	best, _ := l.Best(l.Resolve(words), search.Loosely, true)
	return best
}

// ItemNames returns up to limit distinct items, first those that share a word with a text.
func (d *Directory) ItemNames(text string, limit int) (names []string) {
	l, seen := d.lookup(), map[string]bool{}
	// add reports whether to go on.
	add := func(name string) bool {
		if key := lower(name); !seen[key] && len(names) < limit {
			seen[key] = true
			names = append(names, name)
		}
		return len(names) < limit && l.Read(len(name))
	}
	for _, word := range slices.DeleteFunc(search.Words(text), prose.IsFiller) {
		for _, term := range l.Resolve([]string{word}) {
			for _, e := range l.Containing(term) {
				if ware := wareOf(e); ware != nil && !add(ware.Item.Item) {
					return names
				}
			}
		}
	}
	for seller := range l.index.Sellers() {
		for _, ware := range listingOf(seller).Catalog {
			if !add(ware.Item.Item) {
				return names
			}
		}
	}
	return names
}

// Meant returns the listed item that is the same as a name, or none. Only case, spacing and
// plurals are forgiven, so "butter" is no "peanut butter". A name may include the variant.
func (d *Directory) Meant(name string) []Item {
	l, wanted := d.lookup(), Item{Item: name}
	if slices.ContainsFunc(l.candidates(wanted), func(e search.Entry) bool { return l.is(e, wanted) }) {
		return []Item{wanted}
	}
	// Comparing two spellings reads each of them several times.
	const readings = 8
	tried := map[[2]string]bool{}
	for _, e := range l.best(search.Words(name)) {
		ware := wareOf(e)
		if ware == nil {
			continue
		}
		listed := Item{Item: e.Name(), Variant: ware.Variant}
		if tried[[2]string{listed.Item, listed.Variant}] {
			continue
		}
		tried[[2]string{listed.Item, listed.Variant}] = true
		if !l.Read(readings * (len(name) + len(listed.Item) + len(listed.Variant))) {
			break
		}
		if item, ok := listed.spelt(name); ok {
			return []Item{item}
		}
	}
	return nil
}

// Near returns up to limit listed names that are most like a name, the nearest first.
func (d *Directory) Near(name string, limit int) (names []string) {
	l, words := d.lookup(), search.Words(name)
	words = slices.DeleteFunc(words[:min(len(words), maxPhraseWords)], prose.IsFiller)
	for e := range l.Ranked(l.Resolve(words)) {
		ware := wareOf(e)
		if ware == nil {
			continue
		}
		listed := ware.Name()
		if len(names) >= limit || !l.Read(len(listed)*len(names)) {
			break
		}
		if !slices.ContainsFunc(names, func(other string) bool { return SameName(other, listed) }) {
			names = append(names, listed)
		}
	}
	return names
}
