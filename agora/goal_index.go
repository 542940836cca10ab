package agora

import (
	"slices"

	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/tally"
)

// goalIndex numbers the needs of some goals, and finds them by name.
type goalIndex struct {
	tally.Goals
	goals  []Goal
	byName map[string][]*wantedItem // by prose.NameKey
}

// wantedItem is the needs that ask for the same thing in the same words.
type wantedItem struct {
	Need
	positions []int
}

func newGoalIndex(goals []Goal) *goalIndex {
	x := &goalIndex{goals: goals, byName: map[string][]*wantedItem{}}
	x.Ways = make([][]tally.Way, len(goals))
	keys := map[string]string{}
	for g, goal := range goals {
		ceilings, numbers := goal.ceilings(), map[*Money]int{}
		for w, way := range goal.Ways() {
			numbered := tally.Way{Together: way.Together}
			for _, need := range way.Needs {
				if _, known := keys[need.Item.Item]; !known {
					keys[need.Item.Item] = prose.NameKey(need.Item.Item)
				}
				x.file(need, keys[need.Item.Item], len(x.Needs))
				numbered.Needs = append(numbered.Needs, len(x.Needs))
				x.Needs = append(x.Needs, tally.Need{WayAt: tally.WayAt{Goal: g, Way: w}, Units: need.Quantity})
			}
			for _, ceiling := range ceilings[w] {
				if _, known := numbers[ceiling]; !known {
					numbers[ceiling] = len(x.Ceilings)
					x.Ceilings = append(x.Ceilings, ceiling.Minor())
				}
				numbered.Ceilings = append(numbered.Ceilings, numbers[ceiling])
			}
			x.Ways[g] = append(x.Ways[g], numbered)
		}
	}
	return x
}

func (x *goalIndex) file(need Need, key string, position int) {
	for _, w := range x.byName[key] {
		if w.Item.Item == need.Item.Item && w.Variant == need.Variant && slices.Equal(w.SellerTags, need.SellerTags) {
			w.positions = append(w.positions, position)
			return
		}
	}
	x.byName[key] = append(x.byName[key], &wantedItem{need, []int{position}})
}

func (x *goalIndex) takers(item Item, sellerTags []string) (needs []int) {
	for _, name := range append([]string{item.Item}, item.Aliases...) {
		for _, w := range x.byName[prose.NameKey(name)] {
			if w.Takes(item, sellerTags) {
				needs = append(needs, w.positions...)
			}
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

func (x *goalIndex) purchase(items []Item, sellerTags []string, total Money) tally.Purchase {
	p := tally.Purchase{Total: max(total.Minor(), 0)}
	for _, item := range items {
		p.Lines = append(p.Lines, tally.Line{Units: max(item.Quantity, 0), Needs: x.takers(item, sellerTags)})
	}
	return p
}
