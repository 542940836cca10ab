// Package spell suggests the known name that a mistyped one most likely meant.
package spell

import (
	"fmt"
	"strings"

	"github.com/hbollon/go-edlib"
)

// maxEdits is the most typos that even a long word is forgiven.
const maxEdits = 3

// Nearest returns the known word closest to word, ignoring case, and false when
// none is close enough to be a plausible typo. Ties go to the word that sorts
// first, so the order of known does not matter.
func Nearest(word string, known []string) (string, bool) {
	typed := []rune(strings.ToLower(word))
	best, fewest, found := "", 0, false
	for _, candidate := range known {
		edits, plausible := typos(typed, []rune(strings.ToLower(candidate)))
		if plausible && (!found || edits < fewest || edits == fewest && candidate < best) {
			best, fewest, found = candidate, edits, true
		}
	}
	return best, found
}

// Hint returns `; did you mean "x"?` to end an error message with, or "" when
// Nearest finds nothing.
func Hint(word string, known []string) string {
	nearest, ok := Nearest(word, known)
	if !ok {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

// Edits counts the letters to insert, delete, replace or swap with a neighbour, to make one word of another.
func Edits(a, b string) int { return edlib.OSADamerauLevenshteinDistance(a, b) }

// typos counts the edits between two words. They are plausible when they touch
// at most a third of the longer one.
func typos(a, b []rune) (edits int, plausible bool) {
	allowed := min(max(len(a), len(b))/3, maxEdits)
	// Checking lengths first keeps a huge input from costing a full comparison.
	if max(len(a)-len(b), len(b)-len(a)) > allowed {
		return 0, false
	}
	edits = Edits(string(a), string(b))
	return edits, edits <= allowed
}
