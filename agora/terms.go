package agora

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agora/agora/internal/prose"
)

// term is a word of a query, as the indexed terms that it may stand for. An entry that holds any of them fits.
type term []string

type terms []term

func (ts terms) contain(indexed string) bool {
	return slices.ContainsFunc(ts, func(t term) bool { return slices.Contains(t, indexed) })
}

// vocabulary holds the words of a directory, to find what a word that is not among them may mean.
type vocabulary struct {
	// inWares holds the terms of items, aliases and variants, by the words that they come from.
	inWares map[string]string
	// joined holds the terms of each name of several words, by the term of that name without its spaces.
	joined map[string][]string
	// wareWords and all are sorted, so that a search gives the same result every time.
	wareWords []string
	wareTerms map[string]bool
	all       [][]rune
}

func (v *vocabulary) addWare(name, variant []string) {
	for _, word := range slices.Concat(name, variant) {
		v.inWares[word] = stem(word)
	}
	if len(name) > 1 {
		v.joined[stem(strings.Join(name, ""))] = stems(name)
	}
}

func (v *vocabulary) finish(postings map[string][]int32) {
	v.wareWords, v.wareTerms = slices.Sorted(maps.Keys(v.inWares)), map[string]bool{}
	for _, indexed := range v.inWares {
		v.wareTerms[indexed] = true
	}
	for indexed := range postings {
		v.all = append(v.all, []rune(indexed))
	}
	slices.SortFunc(v.all, slices.Compare)
}

// resolve returns the distinct terms that the words stand for. A word that is
// unknown even as a typo or a compound stays, and matches nothing.
func (d *Directory) resolve(words []string) (resolved terms) {
	for _, word := range words {
		for _, t := range d.meanings(word) {
			if !slices.ContainsFunc(resolved, func(other term) bool { return slices.Equal(t, other) }) {
				resolved = append(resolved, t)
			}
		}
	}
	return resolved
}

func (d *Directory) meanings(word string) terms {
	own := stem(word)
	indexed := d.postings[own] != nil
	if name, ok := d.joined[own]; ok && !indexed {
		return eachAlone(name)
	}
	if d.wareTerms[own] || hasDigit(own) {
		return terms{{own}}
	}
	meant := d.compoundsWith(word)
	if indexed {
		return terms{append(meant, own)}
	}
	// Without spaces a "word" is a whole sentence, in which a slip of one letter is no typo.
	if nearest, ok := d.nearest(own); ok && !isUnspaced(word) {
		meant = append(meant, nearest)
	}
	if len(meant) > 0 {
		return terms{meant}
	}
	if parts := d.partsOf(word); len(parts) > 0 {
		return eachAlone(parts)
	}
	return terms{{own}}
}

func eachAlone(indexed []string) (all terms) {
	for _, one := range indexed {
		all = append(all, term{one})
	}
	return all
}

func (v *vocabulary) nearest(own string) (nearest string, found bool) {
	typed, least := []rune(own), 0
	for _, known := range v.all {
		if distance, ok := typoDistance(typed, known); ok && (least == 0 || distance < least) {
			nearest, least = string(known), distance
		}
	}
	return nearest, least > 0
}

// compoundsWith returns the terms of the listed words that a word is a part of: "Vollmilch" for "Milch".
func (v *vocabulary) compoundsWith(word string) (found term) {
	for _, listed := range v.wareWords {
		if isPart(word, listed) {
			found = append(found, v.inWares[listed])
		}
	}
	return found
}

// partsOf returns the terms of the longest listed words that are parts of a word: "苹果" for "我想买苹果".
func (v *vocabulary) partsOf(word string) (found []string) {
	parts := slices.DeleteFunc(slices.Clone(v.wareWords), func(listed string) bool { return !isPart(listed, word) })
	for _, part := range parts {
		if !slices.ContainsFunc(parts, func(longer string) bool { return longer != part && strings.Contains(longer, part) }) {
			found = append(found, v.inWares[part])
		}
	}
	return found
}

// isPart reports whether a word is a part of a compound. In an alphabet short words occur
// by chance, so a part must be the longer the less it says: a compound ends in what it is.
func isPart(word, compound string) bool {
	const atEnd, atStart, inside, rest = 3, 4, 5, 3
	if len(word) >= len(compound) {
		return false
	}
	if isUnspaced(word) || isHangul(word) {
		return strings.Contains(compound, word)
	}
	length := utf8.RuneCountInString(word)
	if !strings.Contains(compound, stem(word)) || utf8.RuneCountInString(compound)-length < rest {
		return false
	}
	return length >= atEnd && strings.HasSuffix(stem(compound), stem(word)) && (length > atEnd || strings.HasSuffix(compound, word)) ||
		length >= atStart && strings.HasPrefix(compound, word) ||
		length >= inside && strings.Contains(compound, word)
}

func isUnspaced(word string) bool { return strings.IndexFunc(word, prose.IsUnspaced) == 0 }

func isHangul(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.Is(unicode.Hangul, first)
}

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }
