package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/agora/agora/internal/prose"
)

// segmentBuilder fills in all of a segment that is made from words.
type segmentBuilder struct {
	*segment
	terms, words tableBuilder
	// seen is by the number of a word in words.
	seen []seenWord
	// name, variant and sorted hold numbers of terms. They are buffers, which each ware uses again.
	name, variant, sorted []int32
}

type seenWord struct {
	term int32
	// lastSeller is one more than the last seller that used the word.
	lastSeller int32
}

func newSegment(listings []Listing) *segment {
	entries := countEntries(listings)
	s := &segment{sellers: make([]Seller, len(listings)), entries: make([]entry, 0, entries)}
	var filing sync.WaitGroup
	filing.Go(func() { s.byName, s.byCode = fileNamesAndCodes(listings, entries) })
	s.byTerms, s.byJoined = make(hashTable, 0, entries), make(hashTable, 0, entries)
	b := segmentBuilder{segment: s}
	for i, listing := range listings {
		before := b.terms.count + len(b.entries)
		b.addListing(int32(i), listing)
		weight := b.terms.count + len(b.entries) - before
		s.sellers[i] = Seller{Listing: listing, Position: i, id: listing.ID(), segment: s, weight: weight}
		s.weight += weight
	}
	s.postings = b.terms.build()
	s.vocabulary = newVocabulary(b.words.build(), s.postings.keys)
	s.byTerms, s.byJoined = s.byTerms.sorted(), s.byJoined.sorted()
	filing.Wait()
	return s
}

func countEntries(listings []Listing) (entries int) {
	for _, listing := range listings {
		entries++ // the description
		for i := range listing.Len() {
			entries += 1 + len(listing.Ware(i).Aliases)
		}
	}
	return entries
}

// fileNamesAndCodes makes the tables that need no words. It numbers the entries as addListing does.
func fileNamesAndCodes(listings []Listing, entries int) (byName, byCode hashTable) {
	byName = make(hashTable, 0, entries)
	next := int32(0)
	for _, listing := range listings {
		next++ // the description
		for i := range listing.Len() {
			byCode.addCodes(listing, i, next)
			ware := listing.Ware(i)
			variantKey := prose.NameKey(ware.Variant)
			for name := range 1 + len(ware.Aliases) {
				nameKey := prose.NameKey(ware.name(name))
				byName.add(nameKey, next)
				if ware.Variant != "" {
					byName.add(withVariant(nameKey, variantKey), next)
				}
				next++
			}
		}
	}
	return byName.sorted(), byCode.sorted()
}

func (t *hashTable) addCodes(listing Listing, ware int, entry int32) {
	coded, ok := listing.(Coded)
	if !ok {
		return
	}
	codes := coded.Codes(ware)
	for _, code := range slices.Compact(codes[:]) {
		if code != "" {
			t.add(code, entry)
		}
	}
}

func withVariant(nameKey, variantKey string) string { return nameKey + "\n" + variantKey }

func (b *segmentBuilder) addListing(seller int32, listing Listing) {
	if coded, ok := listing.(Coded); ok && coded.Detailed() {
		b.detailed = true
	}
	var about []int32
	for _, word := range Words(listing.About()) {
		about = append(about, b.terms.id(stem(word)))
	}
	about = b.postShared(about)
	b.entries = append(b.entries, entry{seller: seller, ware: NoWare, size: int32(len(about))})
	for i := range listing.Len() {
		ware := listing.Ware(i)
		b.variant = b.postShared(b.addWords(b.variant[:0], seller, Words(ware.Variant)))
		for name := range 1 + len(ware.Aliases) {
			b.addName(entry{seller: seller, ware: int32(i), name: int32(name)}, Words(ware.name(name)))
		}
	}
}

func (b *segmentBuilder) nextEntry() int32 { return int32(len(b.entries)) }

// postShared posts terms that hold for all entries of the next ware, and returns the distinct ones, sorted in place.
func (b *segmentBuilder) postShared(terms []int32) []int32 {
	terms = distinct(terms)
	for _, term := range terms {
		b.terms.add(term, b.nextEntry()<<roleBits|inWare)
	}
	return terms
}

// addName adds an entry of the ware whose terms are in b.variant.
func (b *segmentBuilder) addName(e entry, words []string) {
	id := b.nextEntry()
	b.name = b.addWords(b.name[:0], e.seller, words)
	if len(words) > 1 {
		b.byJoined.add(joinedKey(words), id)
	}
	terms := words // which are not needed any more
	for i, term := range b.name {
		terms[i] = b.terms.keys[term]
	}
	b.byTerms.add(termsKey(terms), id)
	e.size = int32(len(b.variant))
	b.sorted = distinct(append(b.sorted[:0], b.name...))
	for _, term := range b.sorted {
		role := int32(inName)
		if term == b.name[len(b.name)-1] {
			role = endsName
		}
		b.terms.add(term, id<<roleBits|role)
		e.nameSize++
		if _, shared := slices.BinarySearch(b.variant, term); !shared {
			e.size++
		}
	}
	b.entries = append(b.entries, e)
}

func termsKey(terms []string) string  { return strings.Join(terms, " ") }
func joinedKey(words []string) string { return stem(strings.Join(words, "")) }

func distinct(terms []int32) []int32 {
	slices.Sort(terms)
	return slices.Compact(terms)
}

// addWords notes that a seller uses some words, and appends their terms to a list.
func (b *segmentBuilder) addWords(terms []int32, seller int32, words []string) []int32 {
	for _, word := range words {
		id := b.words.id(word)
		if int(id) == len(b.seen) {
			b.seen = append(b.seen, seenWord{term: b.terms.id(stem(word))})
		}
		seen := &b.seen[id]
		if seen.lastSeller != seller+1 {
			seen.lastSeller = seller + 1
			b.words.add(id, seller)
		}
		terms = append(terms, seen.term)
	}
	return terms
}
