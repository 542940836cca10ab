package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agora/agora/internal/prose"
)

// The fewest letters that a part of a compound has in an alphabet, by where it stands, and that the rest has.
// Short words occur by chance, so a part must be the longer the less it says: a compound ends in what it is.
const (
	shortestAtEnd   = 3
	shortestAtStart = 4
	shortestInside  = 5
	shortestRest    = 3
)

// compoundsWith returns, sorted, the listed words that a word is a part of: "Vollmilch" for "Milch".
func (q *Query) compoundsWith(word string) (compounds []string) {
	inside := word
	if !isSyllabic(word) {
		if utf8.RuneCountInString(word) < shortestAtEnd {
			return nil
		}
		inside = stem(word)
	}
	for i := range q.parts {
		p := &q.parts[i]
		if !q.spelling.spend(lookupSteps) {
			return nil
		}
		// One more than can be paid for is enough to pass the limit.
		offsets := p.inside.Lookup([]byte(inside), int(q.spelling)/lookupSteps+1)
		if !q.spelling.spend(len(offsets) * lookupSteps) {
			return nil
		}
		for _, offset := range offsets {
			at := p.wordAt(offset)
			listed := p.words.keys[at]
			if !q.spelling.spend(len(listed) * byteSteps) {
				return nil
			}
			if isPart(word, listed) && q.isUsed(p, at) {
				compounds = append(compounds, listed)
			}
		}
	}
	slices.Sort(compounds)
	return slices.Compact(compounds)
}

// partsOf returns, sorted, the longest listed words that are parts of a word: "苹果" for "我想买苹果".
func (q *Query) partsOf(word string) (longest []string) {
	var parts []string
	for i := range q.parts {
		p := &q.parts[i]
		// A part stands in the word as it is listed, or as its term.
		candidates := q.keysWithin(word, p.words.keys)
		for _, term := range q.keysWithin(word, p.forms.keys) {
			candidates = append(candidates, p.forms.at(int(term))...)
		}
		slices.Sort(candidates)
		for _, at := range slices.Compact(candidates) {
			if !q.spelling.spend(lookupSteps + len(word)) {
				return nil
			}
			if isPart(p.words.keys[at], word) && q.isUsed(p, at) {
				parts = append(parts, p.words.keys[at])
			}
		}
	}
	slices.Sort(parts)
	parts = slices.Compact(parts)
	if !q.spelling.spend(len(parts) * len(parts) * byteSteps) {
		return nil
	}
	for _, part := range parts {
		holdsIt := func(longer string) bool { return longer != part && strings.Contains(longer, part) }
		if !slices.ContainsFunc(parts, holdsIt) {
			longest = append(longest, part)
		}
	}
	return longest
}

// keysWithin returns the places of the sorted keys that occur in a text, perhaps more than once. From each
// letter of the text it reads on only while some key begins with what it has read.
func (q *Query) keysWithin(text string, keys []string) (found []int32) {
	for start := range text {
		at := 0
		for end := start + 1; end <= len(text); end++ {
			if end < len(text) && !utf8.RuneStart(text[end]) {
				continue
			}
			if !q.spelling.spend(lookupSteps) {
				return nil
			}
			skipped, isKey := slices.BinarySearch(keys[at:], text[start:end])
			at += skipped
			if at == len(keys) || !strings.HasPrefix(keys[at], text[start:end]) {
				break
			}
			if isKey {
				found = append(found, int32(at))
			}
		}
	}
	return found
}

// isPart reports whether a word is a part of a compound.
func isPart(word, compound string) bool {
	if len(word) >= len(compound) {
		return false
	}
	if isSyllabic(word) {
		return strings.Contains(compound, word)
	}
	length := utf8.RuneCountInString(word)
	if !strings.Contains(compound, stem(word)) || utf8.RuneCountInString(compound)-length < shortestRest {
		return false
	}
	ends := strings.HasSuffix(stem(compound), stem(word)) &&
		(length > shortestAtEnd || strings.HasSuffix(compound, word))
	return length >= shortestAtEnd && ends ||
		length >= shortestAtStart && strings.HasPrefix(compound, word) ||
		length >= shortestInside && strings.Contains(compound, word)
}

// isSyllabic reports whether a word is in a script in which even one or two letters can be a part of a compound.
func isSyllabic(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return prose.IsUnspaced(first) || unicode.Is(unicode.Hangul, first)
}
