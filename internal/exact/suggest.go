package exact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
)

const (
	mostSuggestions = 8
	mostLookups     = 200
	// mostSearches bounds the loose searches for near names, which cost far more than a lookup.
	mostSearches = 10
)

// Advice is what the directory has to say of one item in a list of goals.
type Advice struct {
	// Path leads to the item, as "0.anyOf.1" does.
	Path string
	// Unlisted says why nothing on sale would count. It is empty for an item that is listed.
	Unlisted string
	// Suggestions are listed goods that may be meant: near names, or the variants of a listed item.
	Suggestions []agora.Item
}

// Advise looks up the first 200 items of some goals. It leaves out those that are listed and leave no choice.
func Advise(goals []agora.Goal, directory *agora.Directory) (all []Advice) {
	lookups, unlisted := 0, 0
	var visit func(goals []agora.Goal, path string, tags []string)
	visit = func(goals []agora.Goal, path string, tags []string) {
		for i, goal := range goals {
			at, tags := fmt.Sprint(path, i), slices.Concat(tags, goal.SellerTags)
			visit(goal.AnyOf, at+".anyOf.", tags)
			visit(goal.AllOf, at+".allOf.", tags)
			if !goal.NamesGoods() || lookups == mostLookups {
				continue
			}
			lookups++
			advice := adviceOn(goal.Ways()[0].Needs[0], tags, directory, unlisted < mostSearches)
			if advice.Unlisted != "" {
				unlisted++
			}
			if advice.Unlisted != "" || len(advice.Suggestions) > 0 {
				advice.Path = at
				all = append(all, advice)
			}
		}
	}
	visit(goals, "", nil)
	return all
}

func adviceOn(need agora.Need, tags []string, directory *agora.Directory, searchNear bool) Advice {
	sellers := directory.Search(agora.Message{Items: []agora.Item{need.Item}, Tags: tags})
	switch {
	case len(sellers) == 0 && len(tags) > 0 && isListed(agora.Need{Item: need.Item}, directory):
		return Advice{Unlisted: fmt.Sprintf("no seller of %q is tagged %s", need.Label(), strings.Join(tags, " and "))}
	case len(sellers) == 0:
		advice := Advice{Unlisted: fmt.Sprintf("no seller lists %q", need.Label())}
		if searchNear {
			advice.Suggestions = nearTo(need.Item, directory)
		}
		return advice
	case need.Amount != "" && !isListed(need, directory):
		return Advice{Unlisted: note(need, directory)}
	}
	variants := goodsIn(sellers, true)
	variants = slices.DeleteFunc(variants, func(item agora.Item) bool { return item.Variant == "" })
	if need.Variant != "" || len(variants) < 2 {
		return Advice{}
	}
	return Advice{Suggestions: variants}
}

// nearTo tries the item without its details, the name as one that includes a variant, and then a loose search.
func nearTo(wanted agora.Item, directory *agora.Directory) []agora.Item {
	if wanted.Item == "" {
		return nil
	}
	same := directory.Search(agora.Message{Items: []agora.Item{{Item: wanted.Item, Quantity: 1}}})
	if len(same) > 0 {
		return goodsIn(same, true)
	}
	near := directory.Meant(wanted.Item)
	if len(near) == 0 {
		near = goodsIn(directory.Search(agora.Message{Topic: wanted.Item}), false)
	}
	if len(near) == 0 {
		for _, name := range directory.Near(wanted.Item, mostSuggestions) {
			near = append(near, directory.Meant(name)...)
		}
	}
	return near
}

// goodsIn returns the first distinct names among the wares that were found.
func goodsIn(matches []agora.Match, withVariants bool) (goods []agora.Item) {
	seen := map[string]bool{}
	for _, match := range matches {
		for _, found := range match.Wares {
			ware := match.Catalog[found.Index]
			item := agora.Item{Item: ware.Item.Item}
			if withVariants {
				item.Variant = ware.Variant
			}
			if !seen[item.Key()] {
				seen[item.Key()] = true
				goods = append(goods, item)
			}
			if len(goods) == mostSuggestions {
				return goods
			}
		}
	}
	return goods
}
