package agora

import (
	"cmp"
	"maps"
	"slices"
)

// Match is a seller that fits a query.
type Match struct {
	Listing
	// Wares are the catalog lines that fit. There are none if only the seller's
	// description or tags do.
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

// fit is how well an entry explains a phrase.
type fit int

const (
	noFit     fit = iota
	related       // shares its last word, or most of the phrase: "green olives" and "black olives"
	mentioned     // the phrase holds the whole name, and more
	explained     // the entry holds every word of the phrase
)

// rigour says which entries a search accepts.
type rigour int

const (
	loosely  rigour = iota // any that fit
	strictly               // those that explain the phrase or stand in it whole, variant included
)

func (r rigour) accepts(grade fit, whole bool) bool {
	return grade == explained || r == strictly && whole || r == loosely && grade != noFit
}

// Search returns the sellers that best fit a QUERY, in the directory's order.
// A topic is read forgiving case, plurals and typos, and may ask for several
// things; one that names nothing finds everyone. Items find the sellers that
// list every one of them exactly. Tags leave only the sellers that have them all.
func (d *Directory) Search(query Message) []Match {
	var found []Match
	if len(query.Items) > 0 {
		found = d.stocking(query.Items)
	} else {
		found = d.search(query, loosely)
	}
	return slices.DeleteFunc(found, func(m Match) bool { return !hasTags(m.Tags, query.Tags) })
}

func (d *Directory) search(query Message, r rigour) []Match {
	found := matches{d, map[int]*Match{}}
	phrases := d.readTopic(query.Topic)
	if len(phrases) == 0 {
		for _, e := range d.entries {
			found.add(e, query.Quantity, false)
		}
	}
	for _, p := range phrases {
		quantity := cmp.Or(p.quantity, query.Quantity)
		if len(phrases) == 1 {
			quantity = cmp.Or(query.Quantity, p.quantity)
		}
		found.addPhrase(d.resolve(p.words), quantity, r)
	}
	return found.sorted()
}

type matches struct {
	*Directory
	byListing map[int]*Match
}

// addPhrase adds the best entries, then looks for more things among the words
// that they leave over, as in "olives red bull tickets".
func (m matches) addPhrase(terms terms, quantity int64, r rigour) {
	for first := true; len(terms) > 0; first = false {
		best := m.best(terms, r, first)
		if len(best) == 0 {
			return
		}
		counted := map[int]bool{}
		for _, id := range best {
			e := m.entries[id]
			if m.add(e, quantity, first && e.size == len(terms)); !counted[e.listing] {
				counted[e.listing] = true
				m.byListing[e.listing].Things++
			}
		}
		terms = slices.DeleteFunc(terms, func(t term) bool {
			return slices.ContainsFunc(best, func(id int32) bool { return m.holds(id, t) })
		})
		quantity = 0
	}
}

func (d *Directory) holds(id int32, t term) bool {
	return slices.ContainsFunc(t, func(indexed string) bool {
		_, ok := slices.BinarySearch(d.postings[indexed], id)
		return ok
	})
}

// holding returns the entries that hold a term, in order. The caller must not change them.
func (d *Directory) holding(t term) []int32 {
	if len(t) == 1 {
		return d.postings[t[0]]
	}
	var ids []int32
	for _, indexed := range t {
		ids = append(ids, d.postings[indexed]...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// hits counts how many of the terms each entry holds.
func (d *Directory) hits(terms terms) map[int32]int {
	hits := map[int32]int{}
	for _, t := range terms {
		for _, id := range d.holding(t) {
			hits[id]++
		}
	}
	return hits
}

// best returns the entries with the highest fit and, within it, the most terms.
// Leftover words only find a ware whose last word is among them.
func (d *Directory) best(terms terms, r rigour, wholePhrase bool) []int32 {
	var best []int32
	var top [2]int
	for id, count := range d.hits(terms) {
		e := d.entries[id]
		grade := e.fit(terms, count)
		if !r.accepts(grade, e.ware != noWare && count == e.size) || !wholePhrase && !e.endsIn(terms) {
			continue
		}
		score := [2]int{int(grade), count}
		switch slices.Compare(score[:], top[:]) {
		case 1:
			best, top = append(best[:0], id), score
		case 0:
			best = append(best, id)
		}
	}
	slices.Sort(best)
	return best
}

func (e entry) fit(terms terms, hits int) fit {
	unsaid := func(indexed string) bool { return !terms.contain(indexed) }
	switch {
	case hits == len(terms):
		return explained
	case len(e.name) > 0 && !slices.ContainsFunc(e.name, unsaid):
		return mentioned
	case 2*hits > len(terms) || e.endsIn(terms):
		return related
	}
	return noFit
}

func (e entry) endsIn(terms terms) bool {
	return len(e.name) > 0 && terms.contain(e.name[len(e.name)-1])
}

func (m matches) add(e entry, quantity int64, exact bool) {
	match := m.byListing[e.listing]
	if match == nil {
		match = &Match{Listing: m.listings[e.listing], index: e.listing}
		m.byListing[e.listing] = match
	}
	match.exact = match.exact || exact
	if ware := (WareMatch{e.ware, quantity}); e.ware != noWare && !slices.Contains(match.Wares, ware) {
		match.Wares = append(match.Wares, ware)
	}
}

func (m matches) sorted() []Match {
	var list []Match
	for _, index := range slices.Sorted(maps.Keys(m.byListing)) {
		list = append(list, *m.byListing[index])
	}
	return list
}

// stocking returns the sellers that list all the items.
func (d *Directory) stocking(items []Item) []Match {
	found := matches{d, map[int]*Match{}}
	covered := map[int]int{}
	for i, item := range items {
		for _, e := range d.candidates(item.Item) {
			if e.ware != noWare && covered[e.listing] >= i && d.listings[e.listing].Catalog[e.ware].Is(item) {
				covered[e.listing] = i + 1
				found.add(e, item.Quantity, true)
			}
		}
	}
	return slices.DeleteFunc(found.sorted(), func(m Match) bool { return covered[m.index] < len(items) })
}

// candidates returns the entries that hold a name's rarest term.
func (d *Directory) candidates(name string) []entry {
	terms := stems(splitWords(name))
	if len(terms) == 0 {
		return d.entries
	}
	rarest := slices.MinFunc(terms, func(a, b string) int { return len(d.postings[a]) - len(d.postings[b]) })
	var entries []entry
	for _, id := range d.postings[rarest] {
		entries = append(entries, d.entries[id])
	}
	return entries
}
