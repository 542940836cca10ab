package agora

import (
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"

	"github.com/agora/agora/internal/prose"
)

// splitWords returns the lower-case words of a text, without accents. In a script
// without spaces, a word ends only at punctuation, a digit or another script.
func splitWords(text string) []string {
	var spaced strings.Builder
	wasUnspaced := false
	for _, r := range prose.Fold(text) {
		if unspaced := prose.IsUnspaced(r); unspaced != wasUnspaced && !unicode.IsMark(r) {
			spaced.WriteByte(' ')
			wasUnspaced = unspaced
		}
		spaced.WriteRune(r)
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

// stem gives a word and its plural the same term. Other words may share it
// too, which a search can afford and a goal cannot.
func stem(word string) string {
	if singular, ok := irregularPlurals[word]; ok {
		word = singular
	}
	for _, ending := range []string{"s", "e", "s"} {
		if len(word) > 2 && !strings.HasSuffix(word, "ss") {
			word = strings.TrimSuffix(word, ending)
		}
	}
	if rest, ok := strings.CutSuffix(word, "y"); ok {
		return rest + "i"
	}
	return word
}

func stems(words []string) []string {
	terms := make([]string, len(words))
	for i, word := range words {
		terms[i] = stem(word)
	}
	return terms
}

// typoDistance returns the number of slips that turn one term into another,
// and whether that is few enough for a typo.
func typoDistance(typed, term []rune) (int, bool) {
	longer, gap := max(len(typed), len(term)), max(len(typed)-len(term), len(term)-len(typed))
	allowed := 1
	if longer >= 8 {
		allowed = 2
	}
	if longer < 4 || gap > allowed || typed[0] != term[0] && longer < 6 {
		return 0, false
	}
	distance := edlib.OSADamerauLevenshteinDistance(string(typed), string(term))
	// One other letter makes another short word: "beef" is no typo of "beer".
	if longer == 4 && gap == 0 && distance == 1 {
		differing, _ := edlib.HammingDistance(string(typed), string(term))
		return distance, differing == 2
	}
	return distance, distance <= allowed
}
