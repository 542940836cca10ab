package search

import "slices"

const (
	// maxSlips is the most typos that even a long word is forgiven.
	maxSlips = 2
	// shapesPerStep is how many terms can be ruled out by their shape in one step.
	shapesPerStep = 4
)

// nearest returns the indexed term that a term is most likely a typo of, or "". A tie goes by the alphabet.
func (q *Query) nearest(term string) string {
	s := typoSearch{Query: q, typed: []rune(term), letters: lettersOf(term), least: maxSlips}
	for length := len(s.typed) - maxSlips; length <= len(s.typed)+maxSlips; length++ {
		if slipsAllowed(len(s.typed), length) == 0 {
			continue
		}
		for i := range q.parts {
			if !s.scan(&q.parts[i], length) {
				return ""
			}
		}
	}
	return s.best
}

type typoSearch struct {
	*Query
	typed   []rune
	letters uint32
	best    string
	least   int    // slips from best
	known   []rune // a buffer
}

// scan tries a part's terms of one length, and reports whether that was within the limit.
func (s *typoSearch) scan(p *part, length int) bool {
	shapes, allowed := p.byLength[length], slipsAllowed(len(s.typed), length)
	for affordable := s.spelling.spend(len(shapes) / shapesPerStep); affordable; shapes = shapes[1:] {
		shapes = shapes[nextAlike(shapes, s.letters, allowed):]
		if len(shapes) == 0 {
			return true
		}
		s.try(p, int(shapes[0].term))
		affordable = s.spelling.spend(lookupSteps + length*byteSteps)
	}
	return false
}

func (s *typoSearch) try(p *part, term int) {
	candidate := p.postings.keys[term]
	s.known = appendRunes(s.known[:0], candidate)
	slips, isTypo := typoDistance(s.typed, s.known)
	better := slips < s.least || slips == s.least && (s.best == "" || candidate < s.best)
	if isTypo && better && s.anyListed(p, p.postings.at(term)) {
		s.best, s.least = candidate, slips
	}
}

func appendRunes(runes []rune, text string) []rune {
	for _, r := range text {
		runes = append(runes, r)
	}
	return runes
}

// slipsAllowed returns how many slips may lie between terms of two lengths, which may be none.
func slipsAllowed(a, b int) int {
	allowed := 1
	if max(a, b) >= 8 {
		allowed = maxSlips
	}
	if max(a, b) < 4 || max(a-b, b-a) > allowed {
		return 0
	}
	return allowed
}

// typoDistance returns the number of slips that turn one term into another, and whether that is few enough for a typo.
func typoDistance(typed, term []rune) (int, bool) {
	longer, allowed := max(len(typed), len(term)), slipsAllowed(len(typed), len(term))
	if allowed == 0 || typed[0] != term[0] && longer < 6 {
		return 0, false
	}
	slips := distance(typed, term, allowed)
	// One other letter makes another short word: "beef" is no typo of "beer". Two swapped ones do not.
	if longer == 4 && len(typed) == len(term) && slips == 1 {
		return slips, slices.Equal(slices.Sorted(slices.Values(typed)), slices.Sorted(slices.Values(term)))
	}
	return slips, slips <= allowed
}

// distance returns the optimal string alignment distance, or limit+1 if it is greater than limit. It tries each
// kind of slip at the first difference, so its work is linear in the length, where a full table's is quadratic.
func distance(a, b []rune, limit int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case len(a) == 0 || len(b) == 0:
		return min(len(a)+len(b), limit+1)
	case limit == 0:
		return 1
	}
	rest := min(distance(a[1:], b[1:], limit-1), distance(a[1:], b, limit-1), distance(a, b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, distance(a[2:], b[2:], limit-1))
	}
	return 1 + rest
}
