package basket

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/internal/allot"
)

// mostOrderTimes bounds the times at which an order with one seller is considered.
const mostOrderTimes = 6

// candidate is an order that could be placed: at one time, with the goods that arrive by another. It serves only the
// needs for which that is soon enough.
type candidate struct {
	// seller is shared by candidates of which one at most is placed.
	seller string
	at     time.Time
	goods  []stocked
}

// stocked is a good with the takers that a candidate serves, and the lots that there are at its time.
type stocked struct {
	good
	lots int64
}

// candidates returns those that no other of the same venue outdoes. With split, a seller's goods are first parted by
// how soon they can arrive, and each part may have an order of its own.
func (p *Problem) candidates(w *wants, split bool) (all []candidate) {
	sellerOf := func(s int) string {
		source := &p.Sources[s]
		switch {
		case source.Seller == "" || split && source.Cost == nil:
			return source.Venue
		case split:
			return fmt.Sprint(source.Venue, " ", w.tooLateFor(source.arrival(p.Now)), len(source.Restocks) > 0)
		}
		return "seller " + source.Seller
	}
	venueOf := func(s int) [][2]string { return [][2]string{{p.Sources[s].Venue, sellerOf(s)}} }
	for _, sources := range allot.Groups(len(p.Sources), venueOf) {
		sources = slices.DeleteFunc(sources, func(s int) bool { return len(w.goods[s]) == 0 })
		var kept []candidate
		for _, at := range p.orderTimes(sources) {
			for _, arrival := range p.arrivals(sources, at) {
				next := candidate{sellerOf(sources[0]), at, p.stockFor(w, sources, at, arrival)}
				if len(next.goods) > 0 && !slices.ContainsFunc(kept, next.isOutdoneBy) {
					kept = append(slices.DeleteFunc(kept, func(c candidate) bool { return c.isOutdoneBy(next) }), next)
				}
			}
		}
		all = append(all, kept...)
	}
	return all
}

func (w *wants) tooLateFor(arrival time.Time) (needs int) {
	for _, need := range w.needs {
		if !need.InTime(arrival) {
			needs++
		}
	}
	return needs
}

// orderTimes returns now, and the restocks until the deadline. Of many, it keeps the first ones and the last.
func (p *Problem) orderTimes(sources []int) []time.Time {
	times := group{Problem: p, sources: sources}.restockTimes()
	if len(times) > mostOrderTimes {
		return append(times[:mostOrderTimes-1], times[len(times)-1])
	}
	return times
}

func (p *Problem) arrivalOf(source int, ordered time.Time) time.Time {
	if p.Sources[source].Owned {
		return p.Sources[source].Arrives
	}
	return p.Sources[source].arrival(ordered)
}

func (p *Problem) arrivals(sources []int, ordered time.Time) (times []time.Time) {
	for _, s := range sources {
		times = append(times, p.arrivalOf(s, ordered))
	}
	slices.SortFunc(times, time.Time.Compare)
	return slices.CompactFunc(times, time.Time.Equal)
}

func (p *Problem) stockFor(w *wants, sources []int, at, arrival time.Time) (goods []stocked) {
	for _, s := range sources {
		lots := p.Sources[s].Lots(at)
		if lots < max(p.Sources[s].MinLots, 1) || p.arrivalOf(s, at).After(arrival) {
			continue
		}
		for _, g := range w.goods[s] {
			g.takers = slices.DeleteFunc(slices.Clone(g.takers), func(need int) bool {
				return !w.needs[need].InTime(arrival) || w.yield(g, need) == 0
			})
			if len(g.takers) > 0 {
				goods = append(goods, stocked{g, lots})
			}
		}
	}
	return goods
}

// isOutdoneBy reports whether another candidate has all its goods, in as many lots and for the same needs. The takers
// of a good differ only by its arrival, so their number tells.
func (c candidate) isOutdoneBy(other candidate) bool {
	return !slices.ContainsFunc(c.goods, func(g stocked) bool {
		i, found := slices.BinarySearchFunc(other.goods, g, func(a, b stocked) int {
			return cmp.Or(a.source-b.source, a.item-b.item)
		})
		return !found || other.goods[i].lots < g.lots || len(other.goods[i].takers) < len(g.takers)
	})
}
