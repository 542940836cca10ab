package basket

import (
	"cmp"
	"slices"
)

// maxDeals bounds the deals that are weighed against each other under a tight budget.
const maxDeals = 20_000

// Gain is the most that purchases can be worth beyond their cost.
type Gain struct {
	// Net is in minor units.
	Net       int64
	Purchases []Purchase
	// Bound says that the search was too large, so that Net may be out of reach.
	Bound bool
}

// deal is purchases with what they cost and gain.
type deal struct {
	choice
	net int64
}

// MostGain returns the best gain within the budget, the deadline and the goals' maximum
// prices. worth holds, for each goal, the value of each of its ways.
func MostGain(p Problem, worth [][]int64) Gain {
	if p.Landed {
		return mostGainLanded(p, worth)
	}
	var tables [][]deal
	var bound bool
	var dearest int64
	for _, g := range p.groups() {
		deals, exact := g.deals(worth)
		tables, bound, dearest = append(tables, deals), bound || !exact, dearest+deals[len(deals)-1].cost
	}
	all := []deal{{}}
	for _, deals := range tables {
		if dearest <= p.Budget {
			deals = deals[len(deals)-1:]
		}
		all = combine(all, deals, p.Budget)
		all, bound = thin(all), bound || len(all) > maxDeals
	}
	best := all[len(all)-1]
	return Gain{best.net, best.purchases, bound}
}

// combine returns the worthwhile ways to take one deal of each list.
func combine(first, second []deal, budget int64) (both []deal) {
	for _, b := range second {
		for _, a := range first {
			if a.cost+b.cost <= budget {
				both = append(both, deal{choice{a.cost + b.cost, slices.Concat(a.purchases, b.purchases)}, a.net + b.net})
			}
		}
		both = worthwhile(both)
	}
	return both
}

// worthwhile keeps the deals that gain more than every cheaper one, cheapest first.
func worthwhile(deals []deal) []deal {
	slices.SortStableFunc(deals, func(a, b deal) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(b.net, a.net))
	})
	kept := deals[:0]
	for _, d := range deals {
		if len(kept) == 0 || d.net > kept[len(kept)-1].net {
			kept = append(kept, d)
		}
	}
	return kept
}

// thin shortens a long list without lowering its gains: neighbours become one
// deal with the lower cost and the higher gain.
func thin(deals []deal) (fewer []deal) {
	if len(deals) <= maxDeals {
		return deals
	}
	for near := range slices.Chunk(deals, len(deals)/maxDeals+1) {
		fewer = append(fewer, deal{near[0].choice, near[len(near)-1].net})
	}
	return fewer
}

// prize is an option with the value of meeting its goal that way.
type prize struct {
	demands []demand
	value   int64
	goals   int
}

// deals returns the worthwhile deals of a group. If they are not exact, they are too good.
func (g group) deals(worth [][]int64) (deals []deal, exact bool) {
	c := newCoverer(g, g.times[len(g.times)-1])
	prizes := make([][]prize, len(g.ways))
	for i, ways := range g.ways {
		for w, way := range ways {
			for _, venue := range c.venues(way) {
				demands, value := way.at(venue), worth[g.members[i]][w]
				if value > 0 && c.leastFor(demands) <= float64(way.ceiling) {
					prizes[i] = append(prizes[i], prize{demands, value, 1})
				}
			}
		}
	}
	deals = c.collect([]deal{{}}, prize{}, prizes)
	if c.unsure {
		return c.splitDeals(prizes), false
	}
	return worthwhile(deals), true
}

// collect adds a deal for each affordable way to win more prizes.
func (c *coverer) collect(deals []deal, won prize, open [][]prize) []deal {
	for i, prizes := range open {
		for _, p := range prizes {
			c.unsure = c.unsure || c.work > maxWork
			if c.unsure {
				return deals
			}
			more := prize{slices.Concat(won.demands, p.demands), won.value + p.value, won.goals + 1}
			found := c.cover(more.demands, c.Budget+1)
			if found.cost > c.Budget {
				continue
			}
			if c.allows(found.purchases, more.goals) {
				deals = append(deals, deal{found, more.value - found.cost})
			}
			deals = c.collect(deals, more, open[i+1:])
		}
	}
	return deals
}

// splitDeals prices each goal as if it had no rivals and lots could be split.
func (c *coverer) splitDeals(goals [][]prize) []deal {
	all := []deal{{}}
	for _, prizes := range goals {
		deals := []deal{{}}
		for _, p := range prizes {
			if least := c.leastFor(p.demands); least <= float64(c.Budget) {
				deals = append(deals, deal{choice{cost: int64(least)}, p.value - int64(least)})
			}
		}
		all = thin(combine(all, worthwhile(deals), c.Budget))
	}
	return all
}
