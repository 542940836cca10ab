package basket

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
)

// parcels splits a group's purchases so that no order has more items than an offer can. Under maximum prices it splits
// them as far as it can, since the whole total of a receipt with several items counts toward those prices.
func (g group) parcels(purchases []Purchase) (parcels [][]Purchase) {
	if g.capped {
		return g.inseparable(purchases)
	}
	if g.fitOneOrderEach(purchases) {
		return [][]Purchase{purchases}
	}
	for _, next := range g.inseparable(purchases) {
		if last := len(parcels) - 1; last >= 0 && g.fitOneOrderEach(slices.Concat(parcels[last], next)) {
			parcels[last] = append(parcels[last], next...)
		} else {
			parcels = append(parcels, next)
		}
	}
	return parcels
}

func (g group) fitOneOrderEach(purchases []Purchase) bool {
	items := map[string]int{}
	for _, purchase := range purchases {
		venue := g.Sources[purchase.Source].Venue
		items[venue]++
		if venue != "" && items[venue] > agora.MaxOrderLines {
			return false
		}
	}
	return true
}

// inseparable keeps together only what a goal may need on one receipt.
func (g group) inseparable(purchases []Purchase) (parcels [][]Purchase) {
	var bundled [][]demand
	for _, w := range slices.Concat(g.ways...) {
		if w.together {
			bundled = append(bundled, w.demands)
		}
	}
	type bundle struct {
		way   int
		venue string
	}
	bundlesOf := func(i int) (bundles []bundle) {
		source := purchases[i].Source
		for way, demands := range bundled {
			if slices.ContainsFunc(demands, func(d demand) bool { return fills(g.needs[source], d.need) }) {
				bundles = append(bundles, bundle{way, g.Sources[source].Venue})
			}
		}
		return bundles
	}
	for _, members := range allot.Groups(len(purchases), bundlesOf) {
		parcel := make([]Purchase, len(members))
		for i, member := range members {
			parcel[i] = purchases[member]
		}
		parcels = append(parcels, parcel)
	}
	return parcels
}

// byVenue returns the purchases from each venue, in the order of their first.
func (p *Problem) byVenue(purchases []Purchase) (orders [][]Purchase) {
	position := map[string]int{}
	for _, purchase := range purchases {
		venue := p.Sources[purchase.Source].Venue
		if _, known := position[venue]; !known {
			position[venue], orders = len(orders), append(orders, nil)
		}
		orders[position[venue]] = append(orders[position[venue]], purchase)
	}
	return orders
}
