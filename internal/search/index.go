// Package search is the inverted index behind the directory. It finds the listed names that a phrase
// asks for, and forgives case, accents, plurals, typos and compounds.
//
// A text is cut into words, and each word is stemmed to a term. An entry is one name of a ware together
// with its variant, or a seller's description. A segment indexes the entries of some sellers and never
// changes. An Index is a few segments, each with the set of its sellers that have since been removed.
// So a change costs as much as the one listing, and older versions stay valid. Segments of a like size
// are merged in the background, which keeps their number logarithmic.
//
// All reading goes through a Query, which counts its work and stops at a limit. Below that limit, a
// result depends on the sellers alone, and not on how they are spread over segments.
package search

import (
	"iter"
	"math/big"
	"slices"
)

// Listing is what a seller offers to the index. It must not change.
type Listing interface {
	// ID identifies the seller, and orders the sellers of an index that has been changed.
	ID() string
	// About returns the seller's own description and tags.
	About() string
	// Len returns the number of wares.
	Len() int
	// Ware returns the names of a ware.
	Ware(i int) Ware
}

// Coded is a Listing whose wares also have codes, which are found only as they are.
type Coded interface {
	// Codes returns those of a ware. An empty one stands for none.
	Codes(i int) [2]string
	// Detailed reports whether any ware has a code, or something else for which a caller reads topics more closely.
	Detailed() bool
}

// Ware holds the names of one line of a catalog.
type Ware struct {
	Item, Variant string
	Aliases       []string
}

// name returns the item for 0, and then the aliases.
func (w Ware) name(i int) string {
	if i == 0 {
		return w.Item
	}
	return w.Aliases[i-1]
}

// Index is one version of the index. It is immutable, and the zero Index is empty.
type Index struct {
	parts []part // the largest first
}

// part is a segment as one version sees it.
type part struct {
	*segment
	removed       *big.Int // a bit for each seller, or nil
	removedWeight int
	// merge is set while the segment is being merged. late holds the ids that were removed since that began.
	merge *merge
	late  []string
}

// New indexes listings in the given order. With and Without need that to be the order of their distinct ids.
func New(listings []Listing) *Index {
	if len(listings) == 0 {
		return &Index{}
	}
	return &Index{[]part{{segment: newSegment(listings)}}}
}

// Detailed reports whether a listing is or was so. It spares a caller work that would find nothing.
func (x *Index) Detailed() bool {
	return slices.ContainsFunc(x.parts, func(p part) bool { return p.detailed })
}

// With returns an index that also has the sellers of another, in place of any with the same ids.
// The other index must come straight from New.
func (x *Index) With(other *Index) *Index {
	parts := slices.Clone(x.parts)
	for seller := range other.Sellers() {
		remove(parts, seller.id)
	}
	return &Index{compact(append(parts, other.parts...))}
}

// Without returns an index that lacks the seller with an id.
func (x *Index) Without(id string) *Index {
	parts := slices.Clone(x.parts)
	remove(parts, id)
	return &Index{compact(parts)}
}

func remove(parts []part, id string) {
	for i := range parts {
		parts[i].remove(id)
	}
}

// remove copies what it changes, since other versions share it.
func (p *part) remove(id string) {
	at, found := p.find(id)
	if !found || !p.has(int32(at)) {
		return
	}
	if p.removed == nil {
		p.removed = new(big.Int)
	}
	p.removed = new(big.Int).SetBit(p.removed, at, 1)
	p.removedWeight += p.sellers[at].weight
	if p.merge != nil {
		p.late = append(slices.Clip(p.late), id)
	}
}

// has reports whether the seller at a position is still listed.
func (p *part) has(seller int32) bool { return p.removed == nil || p.removed.Bit(int(seller)) == 0 }

// Sellers returns the listed sellers in order.
func (x *Index) Sellers() iter.Seq[*Seller] {
	return func(yield func(*Seller) bool) {
		next := make([]int32, len(x.parts))
		for {
			var first *Seller
			var from int
			for i := range x.parts {
				p := &x.parts[i]
				for int(next[i]) < len(p.sellers) && !p.has(next[i]) {
					next[i]++
				}
				if int(next[i]) < len(p.sellers) && (first == nil || p.sellers[next[i]].id < first.id) {
					first, from = &p.sellers[next[i]], i
				}
			}
			if first == nil || !yield(first) {
				return
			}
			next[from]++
		}
	}
}
