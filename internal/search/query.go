package search

import (
	"slices"

	"github.com/agora/agora/internal/prose"
)

// The limits of one query, in steps. A step is about the work of reading one posting.
// Respelling has a limit of its own, so that unknown words cannot keep known ones from being found.
const (
	maxSteps         = 8_000_000
	maxSpellingSteps = 2_000_000
)

// What other work costs, in steps.
const (
	lookupSteps = 30 // a binary search or a map's look-up
	byteSteps   = 4  // one byte of a text that is cut into words or compared by them
)

// budget is the number of steps that are left. It is negative once a limit was passed.
type budget int

func (b *budget) spend(steps int) bool {
	*b -= budget(steps)
	return *b >= 0
}

// Query reads an index within the limits on work. Past a limit, its methods return quickly with less or
// nothing. It is for one goroutine.
type Query struct {
	parts           []part
	steps, spelling budget
	meanings        map[string][]Term // by word
}

// Query begins the work on one topic or name.
func (x *Index) Query() *Query {
	return &Query{parts: x.parts, steps: maxSteps, spelling: maxSpellingSteps, meanings: map[string][]Term{}}
}

// Exhausted reports whether a limit was passed, so that results may be incomplete.
func (q *Query) Exhausted() bool { return q.steps < 0 || q.spelling < 0 }

// Read counts the caller's own work on a text of some bytes, and reports whether that is within the limit.
func (q *Query) Read(bytes int) bool { return q.steps.spend(lookupSteps + bytes*byteSteps) }

// IsName reports whether some words are a whole item or alias, plurals aside.
func (q *Query) IsName(words []string) bool {
	if len(words) == 0 {
		return false
	}
	key := termsKey(stems(words))
	for i := range q.parts {
		_, found := q.last(&q.parts[i], q.parts[i].byTerms, key, func(name []string) bool {
			return termsKey(stems(name)) == key
		})
		if found {
			return true
		}
	}
	return false
}

// joined returns the terms of the last name that gives a term when its spaces are left out.
func (q *Query) joined(term string) []string {
	var last Entry
	for i := range q.parts {
		e, found := q.last(&q.parts[i], q.parts[i].byJoined, term, func(name []string) bool {
			return joinedKey(name) == term
		})
		if found && (last.segment == nil || e.compare(last) > 0) {
			last = e
		}
	}
	if last.segment == nil {
		return nil
	}
	return stems(Words(last.Name()))
}

// last returns a part's last listed entry that has a key, and whose words pass the check for a collision.
func (q *Query) last(p *part, names hashTable, key string, check func(words []string) bool) (Entry, bool) {
	for id := range names.get(key) {
		e := Entry{p.segment, id}
		if p.has(p.entries[id].seller) {
			if check(Words(e.Name())) {
				return e, true
			}
		} else if !q.steps.spend(1) {
			break
		}
	}
	return Entry{}, false
}

// Named returns, in order, all entries that may be the same as an item, and of a variant if one is given.
// The caller must check them.
func (q *Query) Named(item, variant string) []Entry {
	key := prose.NameKey(item)
	if variant != "" {
		key = withVariant(key, prose.NameKey(variant))
	}
	return q.filed(key, func(p *part) hashTable { return p.byName })
}

// Coded returns, in order, the first entry of each ware that may have a code. The caller must check them.
func (q *Query) Coded(code string) []Entry {
	return q.filed(code, func(p *part) hashTable { return p.byCode })
}

// Union merges two lists of entries that are in order.
func Union(a, b []Entry) []Entry {
	if len(b) == 0 {
		return a
	}
	return slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(a, b)), Entry.compare))
}

func (q *Query) filed(key string, in func(*part) hashTable) []Entry {
	return q.collect(func(p *part) (ids []int32) {
		for id := range in(p).get(key) {
			if !q.steps.spend(resultSteps) {
				break
			}
			if p.has(p.entries[id].seller) {
				ids = append(ids, id)
			}
		}
		slices.Reverse(ids)
		return ids
	})
}

// resultSteps is the cost of an entry that is handed to the caller.
const resultSteps = 4

// collect merges the sorted entries that each part gives. It begins with the small parts, so that the
// entries of a large one are copied only once or twice.
func (q *Query) collect(find func(*part) []int32) (all []Entry) {
	for i := len(q.parts) - 1; i >= 0; i-- {
		p := &q.parts[i]
		ids := find(p)
		if len(ids) == 0 {
			continue
		}
		merged := make([]Entry, 0, len(all)+len(ids))
		for _, id := range ids {
			e := Entry{p.segment, id}
			for len(all) > 0 && all[0].compare(e) < 0 {
				merged = append(merged, all[0])
				all = all[1:]
			}
			merged = append(merged, e)
		}
		all = append(merged, all...)
	}
	return all
}

// IsIndexed reports whether any entry holds a word's own term.
func (q *Query) IsIndexed(word string) bool {
	term := stem(word)
	for i := range q.parts {
		if q.anyListed(&q.parts[i], q.parts[i].postings.get(term)) {
			return true
		}
	}
	return false
}

// anyListed reports whether one of some postings belongs to a seller that was not removed.
func (q *Query) anyListed(p *part, postings []int32) bool {
	for _, posting := range postings {
		if p.has(p.entries[posting>>roleBits].seller) {
			return true
		}
		if !q.steps.spend(1) {
			break
		}
	}
	return false
}

// isWareTerm reports whether an item, alias or variant holds a term.
func (q *Query) isWareTerm(term string) bool {
	for i := range q.parts {
		p := &q.parts[i]
		if slices.ContainsFunc(p.forms.get(term), func(word int32) bool { return q.isUsed(p, word) }) {
			return true
		}
	}
	return false
}

// isUsed reports whether a seller that was not removed uses a word.
func (q *Query) isUsed(p *part, word int32) bool {
	for _, seller := range p.words.at(int(word)) {
		if p.has(seller) {
			return true
		}
		if !q.steps.spend(1) {
			break
		}
	}
	return false
}
