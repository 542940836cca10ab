package search

import (
	"cmp"
	"slices"
	"strings"
)

// segment is the index of a fixed list of sellers.
type segment struct {
	sellers  []Seller
	entries  []entry // by seller, then by ware, then by name
	weight   int     // of all sellers
	detailed bool    // any of the listings is

	postings table // by term
	vocabulary
	byTerms  hashTable // names, by their terms
	byJoined hashTable // names of several words, by the term of the name without its spaces
	byName   hashTable // names, by prose.NameKey, with and without their variant
	byCode   hashTable // the first entries of wares, by their codes
}

// Seller is a listing within an index.
type Seller struct {
	Listing Listing
	// Position is the listing's place among those that were given to New, while the index is unchanged.
	Position int
	id       string
	segment  *segment
	weight   int // a measure of the work of indexing it
}

// Compare orders two sellers of one index.
func (s *Seller) Compare(other *Seller) int {
	if s.segment == other.segment {
		return cmp.Compare(s.Position, other.Position)
	}
	return strings.Compare(s.id, other.id)
}

func (s *segment) find(id string) (int, bool) {
	return slices.BinarySearchFunc(s.sellers, id, func(seller Seller, id string) int {
		return strings.Compare(seller.id, id)
	})
}

// NoWare stands for a seller's own description and tags.
const NoWare = -1

type entry struct {
	seller, ware int32
	name         int32 // 0 for the item, and then the aliases
	nameSize     int32 // distinct terms in the name
	size         int32 // distinct terms, with those of the variant
}

// A posting is an entry's number, shifted left to make room for the role that the term has there.
const (
	roleBits = 2
	roleMask = 1<<roleBits - 1

	inName   = 0
	endsName = 1
	// inWare is a term of a variant or a description. It is posted once, and holds for the ware's later entries too.
	inWare = 2
)

// span returns the entries that a posting holds for, from first up to but without end.
func (s *segment) span(posting int32) (first, end int32) {
	first = posting >> roleBits
	end = first + 1
	for posting&roleMask == inWare && int(end) < len(s.entries) && s.entries[end].name > 0 {
		end++
	}
	return first, end
}

// Entry is a name of a ware, or a seller's description, that a query has found.
type Entry struct {
	segment *segment
	id      int32
}

// Seller returns whose entry it is.
func (e Entry) Seller() *Seller { return &e.segment.sellers[e.segment.entries[e.id].seller] }

// Ware returns the ware's place in the catalog, or NoWare.
func (e Entry) Ware() int { return int(e.segment.entries[e.id].ware) }

// Size returns the number of distinct terms in the name and the variant.
func (e Entry) Size() int { return int(e.segment.entries[e.id].size) }

// Name returns the item or alias. The entry must be a ware's.
func (e Entry) Name() string {
	return e.Seller().Listing.Ware(e.Ware()).name(int(e.segment.entries[e.id].name))
}

func (e Entry) compare(other Entry) int {
	if e.segment == other.segment {
		return cmp.Compare(e.id, other.id)
	}
	return e.Seller().Compare(other.Seller())
}
