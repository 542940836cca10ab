package prose

import (
	"cmp"
	"strings"
)

// IrregularPlurals holds the singular of each plural that follows no rule. It must not be changed.
var IrregularPlurals = map[string]string{
	"cacti": "cactus", "calves": "calf", "children": "child", "feet": "foot", "fungi": "fungus",
	"geese": "goose", "halves": "half", "knives": "knife", "leaves": "leaf", "loaves": "loaf",
	"men": "man", "mice": "mouse", "oxen": "ox", "people": "person", "quizzes": "quiz",
	"scarves": "scarf", "shelves": "shelf", "bookshelves": "bookshelf", "teeth": "tooth",
	"wolves": "wolf", "women": "woman",
}

// NameKey returns a key that is equal for names that differ only in case, spacing or plurals.
// Other names may share it too, so it only finds candidates.
func NameKey(name string) string {
	words := make([]string, 0, 8) // on the stack
	for word := range strings.FieldsSeq(name) {
		root := withoutEnding(Lower(word))
		words = append(words, cmp.Or(irregularRoots[root], root))
	}
	return strings.Join(words, " ")
}

// withoutEnding cuts off every letter that a regular plural adds or changes.
func withoutEnding(word string) string { return strings.TrimRight(word, "eisy") }

var irregularRoots = func() map[string]string {
	roots := map[string]string{}
	for plural, singular := range IrregularPlurals {
		roots[withoutEnding(plural)] = withoutEnding(singular)
	}
	return roots
}()
