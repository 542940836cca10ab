package landed

import (
	"cmp"
	"math"
	"slices"
)

// combiner tries the covers of all clusters in every combination, in a branch where each order is decided. A plan costs
// the relaxation's bound, plus the excess of each cover over its cluster's cheapest, plus a loss for each order that
// misses or passes its threshold. So only covers whose excess is within the gap need be tried.
type combiner struct {
	*relaxation
	choices []choices
	picks   []*cover
	// goods is by order. bound holds the orders that have a threshold.
	goods []float64
	bound []int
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

// combine reports whether it got through within some steps.
func (r *relaxation) combine(steps int) bool {
	c := combiner{relaxation: r, picks: make([]*cover, len(r.clusters)), goods: make([]float64, len(r.orders))}
	c.stop = r.steps - steps
	floor := r.estimate()
	if math.IsInf(floor, 1) {
		return false
	}
	all := true
	for i, cluster := range r.clusters {
		p := r.pricesOf(i)
		cheapest := p.of(r.picks[i])
		covers, complete := r.coverer.below(cluster, &p, cheapest+float64(r.cutoff())-floor, steps/2/len(r.clusters))
		slices.SortStableFunc(covers, func(a, b *cover) int { return cmp.Compare(p.of(a), p.of(b)) })
		next := choices{cluster: i, covers: covers}
		for _, found := range covers {
			next.excess = append(next.excess, p.of(found)-cheapest)
		}
		c.choices, all = append(c.choices, next), all && complete
	}
	for o, option := range r.options {
		if option != notPlaced && c.tariffOf(o).threshold > 0 {
			c.bound = append(c.bound, o)
		}
	}
	c.sumUp()
	c.extend(0, floor, 0, 0)
	return all && r.steps > c.stop
}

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
		for _, o := range c.bound {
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
	for _, o := range c.bound {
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
	c.steps -= 4 + 2*len(c.bound)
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
