package landed

import (
	"cmp"
	"math"
	"slices"
)

// coverWeight is the steps that keeping and sorting a cover counts for.
const coverWeight = 100

// combiner tries the covers of all clusters in every combination, in a branch where each order is decided. A plan costs
// the relaxation's bound, plus the excess of each cover over its cluster's cheapest, plus a loss for each order that
// misses or passes its threshold. So only covers whose excess is within the gap need be tried.
type combiner struct {
	*relaxation
	choices []choices
	picks   []*cover
	// goods is by order. thresholds holds the orders that have one.
	goods      []float64
	thresholds []int
	// limit is the most that a plan may cost in this stage, and stop the steps left at which to give up.
	limit float64
	stop  int
}

// choices are the covers to try for a cluster, by rising excess.
type choices struct {
	cluster int
	covers  []*cover
	excess  []float64
	// These are sums over this cluster and the later ones: the least and the most goods of each order, the most goals,
	// and the least goods in all.
	least, most []float64
	goals       int
	cheapest    float64
}

// combine returns a cost that no better plan in the branch is below, and gets as far as it can within some steps. It
// widens the excess that it allows by stages, since a good plan found early shortens the rest.
func (r *relaxation) combine(bound float64, steps int) float64 {
	stop, floor := r.steps-steps, r.estimate()
	if math.IsInf(floor, 1) {
		return bound
	}
	gap := float64(r.cutoff()) - floor
	for _, share := range []float64{0.1, 0.2, 0.35, 0.5, 0.7, 1} {
		c := combiner{
			relaxation: r, picks: make([]*cover, len(r.clusters)), goods: make([]float64, len(r.orders)),
			limit: min(floor+float64(share*gap), float64(r.cutoff())), stop: stop,
		}
		complete := c.gather(floor)
		c.extend(0, floor, 0, 0)
		if r.steps <= stop {
			break
		}
		if complete {
			bound = max(bound, c.limit)
		}
		if r.rulesOut(bound) {
			break
		}
	}
	return bound
}

// gather finds the covers to try, and reports whether it has them all.
func (c *combiner) gather(floor float64) (complete bool) {
	complete = true
	for i, cluster := range c.clusters {
		p := c.pricesOf(i)
		cheapest := p.of(c.relaxation.picks[i])
		steps := (c.steps - c.stop) / min(len(c.clusters)+1, 8)
		covers, all := c.coverer.below(cluster, &p, cheapest+c.limit-floor+2*tolerance, steps)
		slices.SortStableFunc(covers, func(a, b *cover) int { return cmp.Compare(p.of(a), p.of(b)) })
		next := choices{cluster: i, covers: covers}
		for _, found := range covers {
			next.excess = append(next.excess, p.of(found)-cheapest)
		}
		c.steps -= coverWeight * len(covers)
		c.choices, complete = append(c.choices, next), complete && all
	}
	for o, option := range c.options {
		if option != notPlaced && c.tariffOf(o).threshold > 0 {
			c.thresholds = append(c.thresholds, o)
		}
	}
	c.sumUp()
	return complete
}

func (c *combiner) rulesOut(cost float64) bool { return cost > c.limit || c.search.rulesOut(cost) }

func (c *combiner) tariffOf(o int) tariff {
	if c.options[o] == atTariff(0) {
		return c.orders[o].tariffs[0]
	}
	return c.orders[o].tariffs[1]
}

// sumUp puts the clusters with the fewest covers first, and adds the sums.
func (c *combiner) sumUp() {
	slices.SortStableFunc(c.choices, func(a, b choices) int { return len(a.covers) - len(b.covers) })
	c.choices = append(c.choices, choices{least: make([]float64, len(c.orders)), most: make([]float64, len(c.orders))})
	for i := len(c.choices) - 2; i >= 0; i-- {
		here, later := &c.choices[i], &c.choices[i+1]
		here.least, here.most = slices.Clone(later.least), slices.Clone(later.most)
		for _, o := range c.thresholds {
			least, most := math.Inf(1), 0.0
			for _, found := range here.covers {
				goods, _ := found.goodsFrom(o)
				least, most = min(least, goods), max(most, goods)
			}
			here.least[o] += least
			here.most[o] += most
		}
		here.cheapest = math.Inf(1)
		for _, found := range here.covers {
			here.goals, here.cheapest = max(here.goals, found.goals), min(here.cheapest, found.goods())
		}
		here.goals, here.cheapest = here.goals+later.goals, here.cheapest+later.cheapest
	}
}

func (c *cover) goods() (sum float64) {
	for _, p := range c.parts {
		sum += p.goods
	}
	return sum
}

// loss returns the least that the orders lose by missing or passing their thresholds.
func (c *combiner) loss(rest *choices) (loss float64) {
	for _, o := range c.thresholds {
		short := c.tariffOf(o).least - c.goods[o]
		switch {
		case short-rest.most[o] <= tolerance:
			loss += float64(c.rebate[o] * max(rest.least[o]-short, 0))
		case c.orders[o].topsUp:
			loss += float64(c.weight[o] * (short - rest.most[o]))
		default:
			return math.Inf(1)
		}
	}
	return loss
}

func (c *combiner) extend(depth int, floor float64, goals int, spent float64) {
	here := &c.choices[depth]
	c.steps -= 4 + 2*len(c.thresholds)
	overBudget := spent+here.cheapest > float64(c.Budget)
	if goals+here.goals < c.goals || overBudget || c.rulesOut(floor+c.loss(here)) {
		return
	}
	if depth == len(c.picks) {
		c.settle(c.picks)
		return
	}
	for i, pick := range here.covers {
		if c.steps <= c.stop || c.rulesOut(floor+here.excess[i]) {
			return
		}
		c.picks[here.cluster] = pick
		for _, p := range pick.parts {
			c.goods[p.order] += p.goods
		}
		c.extend(depth+1, floor+here.excess[i], goals+pick.goals, spent+pick.goods())
		for _, p := range pick.parts {
			c.goods[p.order] -= p.goods
		}
	}
}
