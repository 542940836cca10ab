package auction

import (
	"cmp"
	"slices"

	"github.com/agora/agora/agora"
)

// Worth returns the most that a buyer with some goals and purchases bids for one more lot, which is an offer's only
// item. A goal is worth its maxPrice, or else its value, in equal shares of the lots that it needs, and the dearest
// lots are bought first. A goal with neither is worth an equal share of spare, among all open goals.
func Worth(goals []agora.Goal, purchases []agora.Receipt, offer agora.Offer, spare int64) int64 {
	lot := offer.Items[0]
	var others []agora.Receipt
	var bought int64
	for _, receipt := range purchases {
		units := unitsOf(receipt, lot)
		bought += units
		if units == 0 {
			others = append(others, receipt)
		}
	}
	met := agora.Progress(goals, others)
	open := int64(len(met) - agora.CountMet(met))
	var demands []demand
	for i, goal := range goals {
		if d, wanted := demandOf(goal, offer); wanted && !met[i] {
			d.each = cmp.Or(d.each, spare/open/max(d.lots-bought/lot.Quantity, 1))
			demands = append(demands, d)
		}
	}
	slices.SortStableFunc(demands, func(a, b demand) int { return cmp.Compare(b.each, a.each) })
	lots := bought / lot.Quantity
	for _, d := range demands {
		if lots < d.lots {
			return max(d.each, 0)
		}
		lots -= d.lots
	}
	return 0
}

// demand is a number of lots, and what each is worth: 0 if the goal does not say, and negative if nothing.
type demand struct{ lots, each int64 }

// demandOf takes the first way to a goal that needs nothing but the lot.
func demandOf(goal agora.Goal, offer agora.Offer) (demand, bool) {
	lot, ceilings := offer.Items[0], goal.MaxPrices()
	for i, way := range goal.Ways() {
		if len(way.Needs) != 1 || !way.Needs[0].Takes(lot, offer.SellerTags) {
			continue
		}
		d := demand{lots: (way.Needs[0].Units(lot) + lot.Quantity - 1) / lot.Quantity}
		if most := cmp.Or(ceilings[i], goal.Value); most != nil {
			d.each = cmp.Or(most.Minor()/d.lots, -1)
		}
		return d, true
	}
	return demand{}, false
}

func unitsOf(receipt agora.Receipt, lot agora.Item) (units int64) {
	for _, item := range receipt.Items {
		if item.Is(agora.Item{Item: lot.Item, Variant: lot.Variant}) {
			units += item.Quantity
		}
	}
	return units
}

// WantedTags returns the tags of a seller from whom any of some goals could be bought.
func WantedTags(goals []agora.Goal) (tags []string) {
	for _, goal := range goals {
		for _, way := range goal.Ways() {
			for _, need := range way.Needs {
				tags = append(tags, need.SellerTags...)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(tags)))
}
