package agora

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/agora/agora/internal/search"
)

// Match is a seller that fits a query.
type Match struct {
	Listing
	// Wares are the catalog lines that fit. There are none if only the seller's
	// description or tags do. A topic finds up to MaxWares of them for each thing that it names.
	Wares []WareMatch
	// Things counts those of a topic's things that the seller fits, such as 2 for "olives and tickets".
	Things int
	index  int
	exact  bool // a phrase is one of the wares' full names
}

// WareMatch is a line of a catalog, and how many units the query wants of it.
type WareMatch struct {
	Index    int
	Quantity int64 // 0 if the query does not say
}

// Search returns the sellers that best fit a QUERY, in the directory's order.
// A topic is read forgiving case, plurals and typos, and may ask for several
// things; one that names nothing finds everyone. Items find the sellers that
// list every one of them exactly. Tags leave only the sellers that have them all.
func (d *Directory) Search(query Message) []Match {
	if len(query.Items) > 0 {
		return withTags(d.lookup().stocking(query.Items), query.Tags)
	}
	l := d.lookup()
	return withTags(l.search(l.readTopic(query.Topic), query.Quantity, search.Loosely), query.Tags)
}

// withTags keeps the sellers that have all the tags. It lowers each tag once, since both sides may have a hundred.
func withTags(found []Match, tags []string) []Match {
	if len(tags) == 0 {
		return found
	}
	wanted := map[string]bool{}
	for _, tag := range tags {
		wanted[lower(tag)] = true
	}
	have := map[string]bool{}
	return slices.DeleteFunc(found, func(m Match) bool {
		clear(have)
		for _, tag := range m.Tags {
			if tag := lower(tag); wanted[tag] {
				have[tag] = true
			}
		}
		return len(have) < len(wanted)
	})
}

// search finds the sellers for the phrases of a topic, given the quantity in the query's own field.
func (l lookup) search(phrases []phrase, given int64, r search.Rigour) []Match {
	if len(phrases) == 0 {
		return l.everyone(given)
	}
	found := matches{}
	for _, p := range phrases {
		quantity := cmp.Or(p.quantity, given)
		if len(phrases) == 1 {
			quantity = cmp.Or(given, p.quantity)
			// The field has settled that the 4 of "4 figs" is a count, and no part of "figs grade 4".
			if p.unclear != nil && len(p.words) > 1 && p.words[0] == strconv.FormatInt(given, 10) && l.IsName(p.words[1:]) {
				p.words = p.words[1:]
			}
		}
		l.addPhrase(found, p, quantity, r)
	}
	return found.sorted(0)
}

func (l lookup) everyone(quantity int64) (all []Match) {
	for seller := range l.index.Sellers() {
		match := Match{Listing: *listingOf(seller), index: seller.Position}
		count := min(len(match.Catalog), search.MostWares)
		match.Wares = slices.Grow(match.Wares, count)
		for i := range count {
			match.Wares = append(match.Wares, WareMatch{i, quantity})
		}
		all = append(all, match)
	}
	return all
}

// addPhrase adds the best entries, then looks for more things among the words
// that they leave over, as in "olives red bull tickets".
func (l lookup) addPhrase(found matches, p phrase, quantity int64, r search.Rigour) {
	if len(p.words) == 0 {
		for entries := range bySeller(l.coded(p.code)) {
			match := found.add(entries, quantity)
			match.Things, match.exact = match.Things+1, true
		}
		return
	}
	terms := l.Resolve(p.words)
	for first := true; len(terms) > 0; first = false {
		best, leftover := l.Best(terms, r, first)
		if first {
			best = p.narrow(best)
		}
		if len(best) == 0 {
			return
		}
		for entries := range bySeller(best) {
			match := found.add(entries, quantity)
			match.Things++
			isFullName := func(e search.Entry) bool { return e.Size() == len(terms) }
			match.exact = match.exact || first && slices.ContainsFunc(entries, isFullName)
		}
		terms, quantity = leftover, 0
	}
}

// stocking returns the sellers that list all the items.
func (l lookup) stocking(items []Item) []Match {
	found := matches{}
	for i, item := range items {
		for entries := range bySeller(l.candidates(item)) {
			if match := found[entries[0].Seller()]; i > 0 && (match == nil || match.rounds < i) {
				continue // it lacks an earlier item
			}
			entries = slices.DeleteFunc(entries, func(e search.Entry) bool { return !l.is(e, item) })
			if len(entries) > 0 {
				found.add(entries, item.Quantity).exact = true
			}
		}
	}
	return found.sorted(len(items))
}

// is reports whether an entry of a ware names the wanted thing.
func (l lookup) is(e search.Entry, wanted Item) bool {
	ware := wareOf(e)
	if ware.isDetailed() || wanted.isDetailed() {
		return l.Read(len(ware.Item.Item)+len(ware.Variant)+len(ware.Aliases)*len(wanted.Item)) && ware.Is(wanted)
	}
	listed := Item{Item: e.Name(), Variant: ware.Variant}
	if listed.Item == wanted.Item && (wanted.Variant == "" || listed.Variant == wanted.Variant) {
		return true
	}
	return l.Read(len(listed.Item)+len(listed.Variant)) && listed.Is(wanted)
}

// bySeller cuts entries that are in order into those of each seller.
func bySeller(entries []search.Entry) iter.Seq[[]search.Entry] {
	return func(yield func([]search.Entry) bool) {
		for start, end := 0, 0; start < len(entries); start = end {
			for end < len(entries) && entries[end].Seller() == entries[start].Seller() {
				end++
			}
			if !yield(entries[start:end]) {
				return
			}
		}
	}
}

// matches gathers what a search finds, in one round for each thing that it looks for.
type matches map[*search.Seller]*partialMatch

type partialMatch struct {
	Match
	rounds    int  // in how many the seller was found
	unordered bool // the names of one ware may lie apart
}

// add takes the entries of one seller in one round.
func (m matches) add(entries []search.Entry, quantity int64) *partialMatch {
	seller := entries[0].Seller()
	match := m[seller]
	if match == nil {
		match = &partialMatch{Match: Match{Listing: *listingOf(seller), index: seller.Position}}
		m[seller] = match
	}
	match.rounds++
	// Only the first wares get an offer, so in a long price list the names that are most like the query go first.
	if len(match.Catalog) > MaxWares {
		entries = slices.Clone(entries)
		slices.SortStableFunc(entries, func(a, b search.Entry) int { return a.Size() - b.Size() })
		match.unordered = true
	}
	previous := search.NoWare
	for _, e := range entries {
		if e.Ware() != previous {
			previous = e.Ware()
			match.Wares = append(match.Wares, WareMatch{previous, quantity})
		}
	}
	return match
}

// sorted returns the sellers that were found in at least some rounds, in the directory's order.
func (m matches) sorted(rounds int) []Match {
	list := slices.Grow([]Match(nil), len(m))
	for _, seller := range slices.SortedFunc(maps.Keys(m), (*search.Seller).Compare) {
		match := m[seller]
		if match.rounds < rounds {
			continue
		}
		if match.rounds > 1 || match.unordered {
			match.Wares = distinctWares(match.Wares)
		}
		list = append(list, match.Match)
	}
	return list
}

func distinctWares(wares []WareMatch) []WareMatch {
	seen := map[WareMatch]bool{}
	return slices.DeleteFunc(wares, func(ware WareMatch) bool {
		repeated := seen[ware]
		seen[ware] = true
		return repeated
	})
}
