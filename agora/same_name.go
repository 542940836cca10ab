package agora

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agora/agora/internal/prose"
)

// SameName reports whether two names of items are equal but for case, spacing and true plurals.
// A final "s" on a model, as in "11S" and "GTS", is no plural.
func SameName(a, b string) bool {
	return a == b || slices.EqualFunc(strings.Fields(a), strings.Fields(b), func(x, y string) bool {
		return lower(x) == lower(y) || isPlural(x, y) || isPlural(y, x)
	})
}

// isPlural compares a pair, since a singular cannot be told from its plural
// alone: "berries" and "brownies", "olives" and "knives".
func isPlural(written, writtenSingular string) bool {
	plural, singular := lower(written), lower(writtenSingular)
	if prose.IrregularPlurals[plural] == singular {
		return true
	}
	if stem, ok := strings.CutSuffix(singular, "y"); ok && plural == stem+"ies" {
		return len(stem) > 1
	}
	ending, ok := strings.CutPrefix(plural, singular)
	switch {
	case !ok || ownMeaning[plural] || isModel(written, singular):
		return false
	case ending == "es":
		return takesES.MatchString(singular)
	}
	return ending == "s" && !strings.HasSuffix(singular, "s")
}

var takesES = regexp.MustCompile(`(?:[sxzo]|ch|sh)$`)

// isModel reports whether a word with a final "s" is a model or a size, and not the plural of the shorter word.
func isModel(written, singular string) bool {
	last := singular[strings.LastIndexAny(singular, "-/")+1:]
	if utf8.RuneCountInString(last) < 2 || strings.ContainsFunc(last, unicode.IsDigit) {
		return true
	}
	// Abbreviations take a small "s", as in "TVs". A capital one is a plural only of a word in capitals.
	isWord := len(last) > 2 && strings.ContainsAny(last, "aeiouy") && written == strings.ToUpper(written)
	return strings.HasSuffix(written, "S") && !isWord
}

// ownMeaning holds words that look like the plural of a word for something else.
var ownMeaning = prose.Set("bus gas goods jeans lens mars news pants plus shorts tights")

// spelt returns the item as it is listed if a name is its own, an alias, or either with the
// variant. Spaces may be missing or added, except between digits: "128GB" is "128 GB".
func (i Item) spelt(name string) (Item, bool) {
	same := func(listed string) bool {
		a, b := withoutBrackets.Replace(name), withoutBrackets.Replace(listed)
		return SameName(a, b) || withoutSpaces(a) == withoutSpaces(b)
	}
	for _, listed := range append([]string{i.Item}, i.Aliases...) {
		switch {
		case same(listed):
			return Item{Item: listed}, true
		case i.Variant != "" && (same(listed+" "+i.Variant) || same(i.Variant+" "+listed)):
			return Item{Item: listed, Variant: i.Variant}, true
		}
	}
	return Item{}, false
}

var (
	withoutBrackets = strings.NewReplacer("(", " ", ")", " ", ", ", " ")
	betweenDigits   = regexp.MustCompile(`(\d)\s+(\d)`)
)

func withoutSpaces(name string) string {
	return strings.Join(strings.Fields(betweenDigits.ReplaceAllString(lower(name), "${1}_$2")), "")
}
