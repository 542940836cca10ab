package prose

import "strings"

// Numeral is a number among some tokens, from First to Last.
type Numeral struct {
	First, Last int
	Value       int64
	// Whole is false if the value is not known to be this whole number, as in "2.5", "a few" and "drei".
	Whole bool
}

// Numerals returns all numbers among some tokens, whatever they stand for.
func Numerals(tokens []Token) (all []Numeral) {
	for i := 0; i < len(tokens); i++ {
		if n, ok := tokenList(tokens).numberAt(i); ok {
			all = append(all, Numeral{n.first, n.last, n.value, n.whole})
			i = n.last
		}
	}
	return all
}

// IsCounter reports whether a word is Chinese or Japanese for pieces, bottles or the like.
func IsCounter(word string) bool { return word != "" && strings.Contains(counterWords, word) }

// IsUnit reports whether a word is a unit of content, size or time.
func IsUnit(word string) bool { return isUnit(word) }
