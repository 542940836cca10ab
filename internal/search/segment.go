package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agora/agora/internal/prose"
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

type segmentBuilder struct {
	*segment
	terms, words tableBuilder
	// lastSeller is, by word, one more than the last seller that used it.
	lastSeller []int32
}

func newSegment(listings []Listing) *segment {
	b := segmentBuilder{segment: &segment{sellers: make([]Seller, len(listings))}}
	for i, listing := range listings {
		before := len(b.terms.pairs) + len(b.entries)
		b.addListing(int32(i), listing)
		weight := len(b.terms.pairs) + len(b.entries) - before
		b.sellers[i] = Seller{Listing: listing, Position: i, id: listing.ID(), segment: b.segment, weight: weight}
		b.weight += weight
	}
	b.entries = slices.Clone(b.entries) // sheds the spare capacity
	b.postings = b.terms.build()
	b.vocabulary = newVocabulary(b.words.build(), b.postings.keys)
	b.byTerms, b.byJoined, b.byName = b.byTerms.sorted(), b.byJoined.sorted(), b.byName.sorted()
	b.byCode = b.byCode.sorted()
	return b.segment
}

func (b *segmentBuilder) addListing(seller int32, listing Listing) {
	if coded, ok := listing.(Coded); ok && coded.Detailed() {
		b.detailed = true
	}
	about := b.postShared(Words(listing.About()))
	b.entries = append(b.entries, entry{seller: seller, ware: NoWare, size: int32(len(about))})
	for i := range listing.Len() {
		ware := listing.Ware(i)
		b.addCodes(listing, i)
		variantWords := Words(ware.Variant)
		b.addWords(seller, variantWords)
		variant := b.postShared(variantWords)
		variantKey := prose.NameKey(ware.Variant)
		for name := range 1 + len(ware.Aliases) {
			nameKey := prose.NameKey(ware.name(name))
			b.byName.add(nameKey, b.nextEntry())
			if ware.Variant != "" {
				b.byName.add(withVariant(nameKey, variantKey), b.nextEntry())
			}
			b.addName(entry{seller: seller, ware: int32(i), name: int32(name)}, Words(ware.name(name)), variant)
		}
	}
}

func (b *segmentBuilder) addCodes(listing Listing, ware int) {
	coded, ok := listing.(Coded)
	if !ok {
		return
	}
	codes := coded.Codes(ware)
	for _, code := range slices.Compact(codes[:]) {
		if code != "" {
			b.byCode.add(code, b.nextEntry())
		}
	}
}

func withVariant(nameKey, variantKey string) string { return nameKey + "\n" + variantKey }

func (b *segmentBuilder) nextEntry() int32 { return int32(len(b.entries)) }

// postShared posts words that hold for all entries of the next ware, and returns their sorted terms.
func (b *segmentBuilder) postShared(words []string) []int32 {
	terms := b.distinct(stems(words))
	for _, term := range terms {
		b.terms.add(term, b.nextEntry()<<roleBits|inWare)
	}
	return terms
}

func (b *segmentBuilder) addName(e entry, words []string, variant []int32) {
	id, name := b.nextEntry(), stems(words)
	b.addWords(e.seller, words)
	b.byTerms.add(termsKey(name), id)
	if len(words) > 1 {
		b.byJoined.add(joinedKey(words), id)
	}
	e.size = int32(len(variant))
	for _, term := range b.distinct(name) {
		role := int32(inName)
		if b.terms.keys[term] == name[len(name)-1] {
			role = endsName
		}
		b.terms.add(term, id<<roleBits|role)
		e.nameSize++
		if _, shared := slices.BinarySearch(variant, term); !shared {
			e.size++
		}
	}
	b.entries = append(b.entries, e)
}

func termsKey(terms []string) string  { return strings.Join(terms, " ") }
func joinedKey(words []string) string { return stem(strings.Join(words, "")) }

func (b *segmentBuilder) distinct(terms []string) []int32 {
	ids := make([]int32, len(terms))
	for i, term := range terms {
		ids[i] = b.terms.id(term)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (b *segmentBuilder) addWords(seller int32, words []string) {
	for _, word := range words {
		id := b.words.id(word)
		if int(id) == len(b.lastSeller) {
			b.lastSeller = append(b.lastSeller, 0)
		}
		if b.lastSeller[id] != seller+1 {
			b.lastSeller[id] = seller + 1
			b.words.add(id, seller)
		}
	}
}
