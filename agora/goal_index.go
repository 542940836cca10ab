package agora

import (
	"cmp"
	"slices"

	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/measure"
	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/tally"
)

// goalIndex numbers the needs of some goals, and finds them by name.
type goalIndex struct {
	tally.Goals
	goals  []Goal
	needs  []Need
	byName map[string][]*wantedItem // by nameKey
	// keys holds the nameKey of each name in the goals, which is how most goods are spelt too.
	keys map[string]string
}

// wantedItem is the needs that ask for the same thing in the same words.
type wantedItem struct {
	Need
	positions []int
}

func newGoalIndex(goals []Goal) *goalIndex {
	x := &goalIndex{goals: goals, byName: map[string][]*wantedItem{}, keys: map[string]string{}}
	x.Ways = make([][]tally.Way, len(goals))
	for g, goal := range goals {
		ceilings, numbers := goal.ceilings(), map[*Money]int{}
		for w, way := range goal.Ways() {
			numbered := tally.Way{Together: way.Together}
			for _, need := range way.Needs {
				name := cmp.Or(need.Item.Item, need.SKU, need.GTIN)
				x.keys[name] = x.keyOf(name)
				x.file(need, x.keys[name], len(x.Needs))
				numbered.Needs = append(numbered.Needs, len(x.Needs))
				x.Needs = append(x.Needs, tally.Need{
					WayAt: tally.WayAt{Goal: g, Way: w}, Units: need.Quantity, Amount: measure.Of(need.Amount),
				})
				x.needs = append(x.needs, need)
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

// nameKey is the same for names and codes that may be equal.
func nameKey(name string) string { return cmp.Or(gtin.Key(name), prose.NameKey(name)) }

func (x *goalIndex) keyOf(name string) string {
	if key, known := x.keys[name]; known {
		return key
	}
	return nameKey(name)
}

func (n Need) wording() [6]string {
	return [6]string{n.Item.Item, n.Variant, n.SKU, n.GTIN, n.Size, n.Amount}
}

func (x *goalIndex) file(need Need, key string, position int) {
	for _, w := range x.byName[key] {
		if w.wording() == need.wording() && slices.Equal(w.SellerTags, need.SellerTags) {
			w.positions = append(w.positions, position)
			return
		}
	}
	x.byName[key] = append(x.byName[key], &wantedItem{need, []int{position}})
}

func (x *goalIndex) takers(item Item, sellerTags []string) (needs []int) {
	for _, name := range append([]string{item.Item, item.SKU, item.GTIN}, item.Aliases...) {
		if name == "" {
			continue
		}
		for _, w := range x.byName[x.keyOf(name)] {
			if w.Takes(item, sellerTags) {
				needs = append(needs, w.positions...)
			}
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

func (x *goalIndex) purchase(r Receipt) tally.Purchase {
	p := tally.Purchase{Total: max(r.Total.Minor(), 0), Itemized: true}
	missed := func(need int) bool { return !x.needs[need].InTime(r.arrival()) }
	for _, item := range r.Items {
		needs := slices.DeleteFunc(x.takers(item, r.SellerTags), missed)
		line := tally.Line{Units: max(item.Quantity, 0), Needs: needs, Size: measure.Of(item.Size)}
		if item.Total != nil {
			line.Total = max(item.Total.Minor(), 0)
		}
		p.Lines, p.Itemized = append(p.Lines, line), p.Itemized && item.Total != nil
	}
	return p
}
