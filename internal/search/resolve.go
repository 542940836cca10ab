package search

import (
	"slices"

	"github.com/agora/agora/internal/prose"
)

// maxTerms is the most terms that a phrase is read as. Each has a bit in a tally.
const maxTerms = 64

// Term is a word of a query, as the indexed terms that it may stand for. An entry that holds any of them fits.
type Term []string

// Resolve returns the distinct terms that the words stand for. A word that is
// unknown even as a typo or a compound stays, and matches nothing.
func (q *Query) Resolve(words []string) (resolved []Term) {
	for _, word := range words {
		meanings, known := q.meanings[word]
		if !known {
			meanings = q.lookUp(word)
			q.meanings[word] = meanings
		}
		for _, t := range meanings {
			if len(resolved) == maxTerms {
				return resolved
			}
			if !slices.ContainsFunc(resolved, func(other Term) bool { return slices.Equal(t, other) }) {
				resolved = append(resolved, t)
			}
		}
	}
	return resolved
}

func (q *Query) lookUp(word string) []Term {
	own := stem(word)
	indexed := q.IsIndexed(word)
	if !indexed {
		if name := q.joined(own); name != nil {
			return eachAlone(name)
		}
	}
	if HasDigit(own) || q.isWareTerm(own) {
		return []Term{{own}}
	}
	meant := Term(stems(q.compoundsWith(word)))
	if indexed {
		return []Term{append(meant, own)}
	}
	// Without spaces a "word" is a whole sentence, in which a slip of one letter is no typo.
	if !prose.StartsUnspaced(word) {
		if nearest := q.nearest(own); nearest != "" {
			meant = append(meant, nearest)
		}
	}
	if len(meant) > 0 {
		return []Term{meant}
	}
	if parts := q.partsOf(word); len(parts) > 0 {
		return eachAlone(stems(parts))
	}
	return []Term{{own}}
}

func eachAlone(indexed []string) (all []Term) {
	for _, one := range indexed {
		all = append(all, Term{one})
	}
	return all
}
