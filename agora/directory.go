package agora

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agora/agora/internal/prose"
)

// Directory is an index of who sells what. It does not change once built.
type Directory struct {
	listings []Listing
	entries  []entry
	postings map[string][]int32 // by term, the entries that hold it
	names    map[string]bool    // the joined terms of every item and alias
	vocabulary
}

// entry is one name of a ware, or a seller's own description and tags.
type entry struct {
	listing int
	ware    int // noWare for the seller's own entry
	name    []string
	size    int // distinct terms, with the variant's
}

const noWare = -1

// NewDirectory indexes the listings, which must not be changed afterwards.
func NewDirectory(listings []Listing) *Directory {
	d := &Directory{listings: listings, postings: map[string][]int32{}, names: map[string]bool{}}
	d.vocabulary = vocabulary{inWares: map[string]string{}, joined: map[string][]string{}}
	for i, listing := range listings {
		d.add(entry{listing: i, ware: noWare}, splitWords(listing.Description+" "+strings.Join(listing.Tags, " ")))
		for j, ware := range listing.Catalog {
			for _, name := range append([]string{ware.Item.Item}, ware.Aliases...) {
				d.addName(entry{listing: i, ware: j}, splitWords(name), splitWords(ware.Variant))
			}
		}
	}
	d.finish(d.postings)
	return d
}

func (d *Directory) addName(e entry, name, variant []string) {
	e.name = stems(name)
	d.names[strings.Join(e.name, " ")] = true
	d.addWare(name, variant)
	d.add(e, slices.Concat(name, variant))
}

func (d *Directory) add(e entry, words []string) {
	terms := stems(words)
	slices.Sort(terms)
	terms = slices.Compact(terms)
	for _, term := range terms {
		d.postings[term] = append(d.postings[term], int32(len(d.entries)))
	}
	e.size = len(terms)
	d.entries = append(d.entries, e)
}

func (d *Directory) isName(words []string) bool {
	return len(words) > 0 && d.names[strings.Join(stems(words), " ")]
}

// ItemNames returns up to limit distinct items, first those that share a word with a text.
func (d *Directory) ItemNames(text string, limit int) []string {
	var ids []int32
	for _, t := range d.resolve(slices.DeleteFunc(splitWords(text), prose.IsFiller)) {
		ids = append(ids, d.holding(t)...)
	}
	for id := range d.entries {
		ids = append(ids, int32(id))
	}
	return d.itemsOf(ids, limit)
}

// Meant returns the listed item that is the same as a name, or none. Only case, spacing and
// plurals are forgiven, so "butter" is no "peanut butter". A name may include the variant.
func (d *Directory) Meant(name string) []Item {
	if len(d.stocking([]Item{{Item: name}})) > 0 {
		return []Item{{Item: name}}
	}
	for _, id := range d.best(d.resolve(splitWords(name)), loosely, true) {
		if e := d.entries[id]; e.ware != noWare {
			if item, ok := d.listings[e.listing].Catalog[e.ware].spelt(name); ok {
				return []Item{item}
			}
		}
	}
	return nil
}

// Near returns up to limit listed names that are most like a name, the nearest first.
func (d *Directory) Near(name string, limit int) (names []string) {
	words := splitWords(name)
	hits := d.hits(d.resolve(slices.DeleteFunc(words[:min(len(words), maxPhraseWords)], prose.IsFiller)))
	ids := slices.SortedFunc(maps.Keys(hits), func(a, b int32) int {
		return cmp.Or(hits[b]-hits[a], d.entries[a].size-d.entries[b].size, int(a-b))
	})
	for _, id := range ids {
		if e := d.entries[id]; e.ware != noWare && len(names) < limit {
			listed := d.listings[e.listing].Catalog[e.ware].Name()
			if !slices.ContainsFunc(names, func(other string) bool { return SameName(other, listed) }) {
				names = append(names, listed)
			}
		}
	}
	return names
}

func (d *Directory) itemsOf(ids []int32, limit int) (names []string) {
	seen := map[string]bool{}
	for _, id := range ids {
		if e := d.entries[id]; e.ware != noWare && len(names) < limit {
			if name := d.listings[e.listing].Catalog[e.ware].Item.Item; !seen[lower(name)] {
				seen[lower(name)], names = true, append(names, name)
			}
		}
	}
	return names
}
