package basket

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/agora/agora/internal/allot"
)

// maxCoverWork bounds the steps spent improving on the first answer for one set of demands.
const maxCoverWork = maxWork / 10

// supply is a source as it stands at one time.
type supply struct {
	*Source
	index int
	lots  int64
	rate  float64 // the least that one unit can cost
	// takers lists, for each item of a lot, the demands that it can serve.
	takers [][]int
}

// coverer finds the cheapest lots that cover a set of demands, by branch and bound.
type coverer struct {
	group
	supplies []supply // cheapest first
	work     int
	// unsure says that a search was stopped before it had proved its cover the cheapest.
	unsure bool
}

func newCoverer(g group, at time.Time) coverer {
	c := coverer{group: g}
	for _, index := range g.sources {
		source := &g.Sources[index]
		if lots := source.Lots(at); lots > 0 {
			c.supplies = append(c.supplies, supply{Source: source, index: index, lots: lots, rate: source.rate()})
		}
	}
	slices.SortStableFunc(c.supplies, func(a, b supply) int { return cmp.Compare(a.rank(), b.rank()) })
	return c
}

// rank puts what is owned before what is merely free.
func (s supply) rank() float64 {
	if s.Owned {
		return -1
	}
	return s.rate
}

// give adds lots to a plan. It returns the units that are of use, and the lots that these take.
func (s supply) give(plan *allot.Plan, lots int64) (units, lotsOfUse int64) {
	for i, item := range s.Lot {
		used := plan.Add(lots*item.Quantity, s.takers[i])
		units, lotsOfUse = units+used, max(lotsOfUse, (used+item.Quantity-1)/item.Quantity)
	}
	return units, lotsOfUse
}

// cover returns the cheapest cover below a ceiling, or one that costs the ceiling if there is none.
func (c *coverer) cover(demands []demand, ceiling int64) choice {
	search := coverSearch{best: choice{cost: ceiling}, allowed: maxWork, strict: c.Strict}
	search.descend(planFor(demands), c.serving(demands), choice{})
	c.work += search.work + len(demands)
	c.unsure = c.unsure || search.work >= search.allowed
	return search.best
}

func planFor(demands []demand) *allot.Plan {
	quantities := make([]int64, len(demands))
	for i, d := range demands {
		quantities[i] = d.units
	}
	return allot.New(quantities)
}

// serving returns the supplies that can serve any of the demands, with their takers.
func (c *coverer) serving(demands []demand) (supplies []supply) {
	for _, s := range c.supplies {
		for i, needs := range c.needs[s.index] {
			for d, demand := range demands {
				if _, found := slices.BinarySearch(needs, demand.need); !found || !demand.isFrom(s) {
					continue
				}
				if s.takers == nil {
					s.takers = make([][]int, len(s.Lot))
				}
				s.takers[i] = append(s.takers[i], d)
			}
		}
		if s.takers != nil {
			supplies = append(supplies, s)
		}
	}
	return supplies
}

func (d demand) isFrom(s supply) bool { return d.venue == "" || d.venue == s.Venue }

// fills reports whether any item of a lot can fill a need.
func fills(needsByItem [][]int, need int) bool {
	return slices.ContainsFunc(needsByItem, func(needs []int) bool { return slices.Contains(needs, need) })
}

// order returns the cheapest purchase of at least a number of lots or, if it is strict, of just that number.
func (s supply) order(lots int64, strict bool) (bought, cost int64) {
	if strict {
		s.lots = lots
	}
	return s.buy(lots)
}

// leastFor returns what demands would cost if lots could be split, rounded down.
func (c *coverer) leastFor(demands []demand) float64 {
	return math.Floor(new(coverSearch).leastCost(planFor(demands), c.serving(demands)))
}

type coverSearch struct {
	best          choice
	work, allowed int
	strict        bool
}

// descend tries each useful number of lots from the first supply, most first.
func (cs *coverSearch) descend(plan *allot.Plan, supplies []supply, sofar choice) {
	if plan.Unmet() == 0 {
		cs.best, cs.allowed = choice{sofar.cost, slices.Clone(sofar.purchases)}, min(cs.allowed, cs.work+maxCoverWork)
		return
	}
	if len(supplies) == 0 {
		return
	}
	first, rest := supplies[0], supplies[1:]
	_, most := first.give(plan.Clone(), first.lots)
	for lots := most; lots >= 0 && cs.work < cs.allowed; lots-- {
		after, next := plan.Clone(), sofar
		units, _ := first.give(after, lots)
		if lots > 0 && !first.Owned {
			bought, cost := first.order(lots, cs.strict)
			next = choice{sofar.cost + cost, append(slices.Clip(sofar.purchases), Purchase{first.index, bought})}
		}
		bound := cs.leastCost(after, rest)
		if cs.mayImprove(float64(next.cost)+bound) && next.cost < cs.best.cost {
			cs.descend(after, rest, next)
		}
		// The other supplies cost more by the unit, so fewer lots only raise the bound.
		if first.Owned || !cs.mayImprove(float64(sofar.cost)+float64(units)*first.rate+bound) {
			return
		}
	}
}

// mayImprove allows for rounding: costs are whole numbers, and bounds are not.
func (cs *coverSearch) mayImprove(bound float64) bool {
	return bound*(1-1e-12) <= float64(cs.best.cost-1)+1e-6
}

// leastCost is what finishing a plan would cost if lots could be split.
func (cs *coverSearch) leastCost(plan *allot.Plan, supplies []supply) (cost float64) {
	plan = plan.Clone()
	for _, s := range supplies {
		if plan.Unmet() == 0 {
			break
		}
		cs.work++
		units, _ := s.give(plan, s.lots)
		cost += float64(units) * s.rate
	}
	cs.work++
	if plan.Unmet() > 0 {
		return math.Inf(1)
	}
	return cost
}
