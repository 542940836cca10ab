package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agora/agora/internal/prose"
)

// Words returns the lower-case words of a text, without accents. In a script
// without spaces, a word ends only at punctuation, a digit or another script.
func Words(text string) []string {
	text = prose.Fold(text)
	if strings.ContainsFunc(text, prose.IsUnspaced) {
		text = spaceScripts(text)
	}
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

// spaceScripts puts a space wherever a script without spaces begins or ends.
func spaceScripts(text string) string {
	var spaced strings.Builder
	wasUnspaced := false
	for _, r := range text {
		if unspaced := prose.IsUnspaced(r); unspaced != wasUnspaced && !unicode.IsMark(r) {
			spaced.WriteByte(' ')
			wasUnspaced = unspaced
		}
		spaced.WriteRune(r)
	}
	return spaced.String()
}

// stem gives a word and its plural the same term. Other words may share it
// too, which a search can afford and a goal cannot.
func stem(word string) string {
	if singular, ok := prose.IrregularPlurals[word]; ok {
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

// HasAll reports whether a text has each of some words, plurals aside.
func HasAll(text string, words []string) bool {
	terms := stems(Words(text))
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(terms, stem(word)) })
}

// HasDigit reports whether a word holds a digit. Such a word is a model or a size, and is never respelt.
func HasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }
