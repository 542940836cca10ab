package exact

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/measure"
)

const (
	mostNearNames = 5
	mostNotes     = 20
)

// Names returns the items and variants that goals ask for.
func Names(goals []agora.Goal) (names []string) {
	for _, goal := range goals {
		if goal.NamesGoods() {
			names = append(names, goal.Item, goal.Variant)
			details := agora.Item{SKU: goal.SKU, GTIN: goal.GTIN, Size: cmp.Or(goal.Amount, goal.Size)}
			names = append(names, detailsOf(details)...)
		}
		names = append(names, Names(goal.AnyOf)...)
		names = append(names, Names(goal.AllOf)...)
	}
	return names
}

// Unlisted says, for each item that no seller lists and without which a goal cannot be
// met, that it is not listed and which listed names are nearest.
func Unlisted(goals []agora.Goal, directory *agora.Directory) (notes []string) {
	seen := map[string]bool{}
	for _, goal := range goals {
		for _, item := range missingFor(goal, directory) {
			if !seen[item.Key()] && len(notes) < mostNotes {
				notes = append(notes, note(item, directory))
			}
			seen[item.Key()] = true
		}
	}
	if more := len(seen) - len(notes); more > 0 {
		notes = append(notes, fmt.Sprintf("no seller lists %d more of the items", more))
	}
	return notes
}

// missingFor returns nothing if the goal can be met with listed goods.
func missingFor(goal agora.Goal, directory *agora.Directory) (missing []agora.Need) {
	if goal.NamesGoods() {
		need := goal.Ways()[0].Needs[0]
		if !isListed(need, directory) {
			return []agora.Need{need}
		}
	}
	for _, part := range goal.AllOf {
		missing = append(missing, missingFor(part, directory)...)
	}
	for _, alternative := range goal.AnyOf {
		lacking := missingFor(alternative, directory)
		if len(lacking) == 0 {
			return nil
		}
		missing = append(missing, lacking...)
	}
	return missing
}

func isListed(need agora.Need, directory *agora.Directory) bool {
	for _, match := range directory.Search(agora.Message{Items: []agora.Item{need.Item}}) {
		measured := func(w agora.WareMatch) bool { return need.Takes(match.Catalog[w.Index].Item, need.SellerTags) }
		if need.Amount == "" || slices.ContainsFunc(match.Wares, measured) {
			return true
		}
	}
	return false
}

func note(item agora.Need, directory *agora.Directory) string {
	text := fmt.Sprintf("no seller lists %q", item.Label())
	if item.Amount != "" && isListed(agora.Need{Item: item.Item}, directory) {
		return fmt.Sprintf(`%s with a "size" that is a %s, as %s is`,
			text, measure.Of(item.Amount).Dimension(), item.Amount)
	}
	near := directory.Near(item.Name(), mostNearNames)
	if len(near) == 0 {
		return text
	}
	for i, name := range near {
		near[i] = strconv.Quote(name)
	}
	return text + " (nearest: " + strings.Join(near, ", ") + ")"
}

// GoalCount returns the count in a topic such as "2 shirt" that names no more of a goal's item than is wanted.
// The goal vouches for the number, even where a seller lists the item in the size 2.
func GoalCount(topic string, goals []agora.Goal) (int64, bool) {
	digits, name, _ := strings.Cut(topic, " ")
	count, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || count < 1 {
		return 0, false
	}
	for _, goal := range goals {
		for _, way := range goal.Ways() {
			isWanted := func(n agora.Need) bool { return count <= n.Quantity && agora.SameName(n.Name(), name) }
			if slices.ContainsFunc(way.Needs, isWanted) {
				return count, true
			}
		}
	}
	return 0, false
}
