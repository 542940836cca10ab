package exact

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// CheckRevision refuses a model's second list of goals if it is plainly not for the same goods as
// its first: it has fewer goals, or a size, a model number or an "un-" is gone from a name.
func CheckRevision(draft, revised []agora.Goal) error {
	if len(revised) < len(draft) {
		return fmt.Errorf("asked again, the model gave %d goals in place of %d", len(revised), len(draft))
	}
	said, kept := wordsOf(draft), wordsOf(revised)
	for _, word := range slices.Sorted(maps.Keys(said)) {
		isNumber := strings.ContainsAny(word, "0123456789")
		negated := kept["un"+word] || kept[strings.TrimPrefix(word, "un")] || kept[strings.TrimPrefix(word, "non")]
		if !kept[word] && (isNumber && !hasQuantity(revised, word) || negated || word == "non" || word == "free") {
			return fmt.Errorf("asked again, the model left out %q", word)
		}
	}
	return nil
}

func wordsOf(goals []agora.Goal) map[string]bool {
	words := map[string]bool{}
	for _, token := range prose.Tokens(strings.Join(Names(goals), " ")) {
		words[token.Text] = true
	}
	return words
}

// hasQuantity lets a count move out of a name, as from "3 cans of cola".
func hasQuantity(goals []agora.Goal, digits string) bool {
	return slices.ContainsFunc(goals, func(g agora.Goal) bool {
		return strconv.FormatInt(g.Quantity, 10) == digits || hasQuantity(g.AnyOf, digits) || hasQuantity(g.AllOf, digits)
	})
}
