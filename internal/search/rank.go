package search

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// fit is how well an entry explains a phrase.
type fit int

const (
	noFit     fit = iota
	related       // shares its last word, or most of the phrase: "green olives" and "black olives"
	mentioned     // the phrase holds the whole name, and more
	explained     // the entry holds every word of the phrase
)

func (t tally) fit(e entry, terms int) fit {
	switch {
	case t.hits() == terms:
		return explained
	case e.nameSize > 0 && t.named == e.nameSize:
		return mentioned
	case 2*t.hits() > terms || t.ends:
		return related
	}
	return noFit
}

// Rigour says which entries a search accepts.
type Rigour int

// The rigours.
const (
	Loosely  Rigour = iota // any that fit
	Strictly               // those that explain the phrase or stand in it whole, variant included
)

func (r Rigour) accepts(grade fit, whole bool) bool {
	return grade == explained || r == Strictly && whole || r == Loosely && grade != noFit
}

// Best returns, in order, the entries with the highest fit and, within it, the most terms. It also returns the terms
// that none of them holds. Such leftover terms, which are no whole phrase, only find a ware whose last
// word is among them. A seller has up to MostWares entries, unless its catalog is no longer than that.
func (q *Query) Best(terms []Term, r Rigour, wholePhrase bool) (best []Entry, leftover []Term) {
	top, held := 0, uint64(0)
	found := map[*segment][]int32{}
	for i := range q.parts {
		p := &q.parts[i]
		var ids []int32
		q.count(p, terms, func(id int32, t tally) {
			e := p.entries[id]
			grade := t.fit(e, len(terms))
			score := int(grade)*(maxTerms+1) + t.hits()
			if score < top || !wholePhrase && !t.ends || !r.accepts(grade, e.ware != NoWare && t.hits() == int(e.size)) {
				return
			}
			if score > top {
				top, held, ids = score, 0, ids[:0]
				clear(found)
			}
			held |= t.terms
			ids = append(ids, id)
		})
		slices.Sort(ids)
		found[p.segment] = p.keepShortest(ids)
	}
	if q.steps < 0 {
		return nil, nil
	}
	for i, term := range terms {
		if held&(1<<i) == 0 {
			leftover = append(leftover, term)
		}
	}
	best = q.collect(func(p *part) []int32 { return found[p.segment] })
	q.steps.spend(len(best) * resultSteps)
	return best, leftover
}

// Ranked returns the entries that hold any of the terms: first those with the most of them, and of these the shortest.
func (q *Query) Ranked(terms []Term) iter.Seq[Entry] {
	type rank struct{ hits, size int }
	ranks := map[rank]map[*segment][]int32{}
	for i := range q.parts {
		p := &q.parts[i]
		q.count(p, terms, func(id int32, t tally) {
			r := rank{t.hits(), int(p.entries[id].size)}
			if ranks[r] == nil {
				ranks[r] = map[*segment][]int32{}
			}
			ranks[r][p.segment] = append(ranks[r][p.segment], id)
		})
	}
	order := slices.SortedFunc(maps.Keys(ranks), func(a, b rank) int { return cmp.Or(b.hits-a.hits, a.size-b.size) })
	return func(yield func(Entry) bool) {
		for _, r := range order {
			sorted := func(p *part) []int32 { return slices.Sorted(slices.Values(ranks[r][p.segment])) }
			for _, e := range q.collect(sorted) {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// Containing returns, in order, the entries that contain a term.
func (q *Query) Containing(term Term) []Entry {
	return q.collect(func(p *part) (ids []int32) {
		q.count(p, []Term{term}, func(id int32, _ tally) { ids = append(ids, id) })
		q.steps.spend(len(ids) * resultSteps)
		slices.Sort(ids)
		return ids
	})
}

// AnyContains reports whether one of some entries, which must be in order, contains a word in any of its meanings.
func (q *Query) AnyContains(entries []Entry, word string) bool {
	for _, indexed := range slices.Concat(q.Resolve([]string{word})...) {
		for i := range q.parts {
			p := &q.parts[i]
			if !q.steps.spend(lookupSteps) {
				return false
			}
			if q.anyPosted(p, p.postings.get(indexed), entries) {
				return true
			}
		}
	}
	return false
}

// anyPosted walks postings and entries side by side, since both are in order.
func (q *Query) anyPosted(p *part, postings []int32, entries []Entry) bool {
	for _, e := range entries {
		if len(postings) == 0 || !q.steps.spend(1) {
			break
		}
		for e.segment == p.segment && len(postings) > 0 && postings[0]>>roleBits <= e.id {
			first, end := p.span(postings[0])
			if e.id < end {
				return true
			}
			q.steps.spend(int(end - first))
			postings = postings[1:]
		}
	}
	return false
}
