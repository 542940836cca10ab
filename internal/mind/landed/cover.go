package landed

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

const (
	// tolerance is the least difference of costs that is not taken for the rounding of floating point.
	tolerance = 1e-4
	// coverSteps bounds one search for the covers of a cluster, for each of its goals.
	coverSteps = 3000
	// stepWeight is what a step of that search costs, against a look at a known cover.
	stepWeight = 12
)

// coverer searches for the covers of a cluster that cost less than a cutoff, depth first. It fills one need after the
// other, each from its cheapest line on.
type coverer struct {
	*market
	*cluster
	*prices
	cutoff float64
	visit  func(found *cover, cost float64)
	grain  grain
	left   int

	// taken holds the pieces taken of each line, and uses the lines in use of each order.
	taken []int64
	uses  []int
	// picks is what the needs have taken, in order.
	picks []pick
	// rest holds the least that the goals from each one on can add.
	rest []float64
	// reached holds the states between goals that the present search has been in.
	reached map[string]bool
}

// grain is how finely a search varies what a need takes of a line. The coarser ones find good covers early, which the
// finest may not do within its steps.
type grain int

const (
	// coarse takes all that is of use, one lot less, or nothing.
	coarse grain = iota
	// byLots takes all that is missing, or up to the end of any lot.
	byLots
	// byPieces may also leave a part of a lot to a later need.
	byPieces
)

type pick struct {
	*supply
	pieces int64
	need   *need
}

// position is how far a cover has come.
type position struct {
	goal, met int
	value     int64
	way       *way
	need      int
	// goods is the least that the way's picks cost by themselves.
	goods float64
	// floor is the least that all but the rest of this need, and the later goals, can cost.
	floor    float64
	headroom float64
}

func newCoverer(m *market) *coverer {
	return &coverer{
		market: m, taken: make([]int64, len(m.lines)), uses: make([]int, len(m.orders)), reached: map[string]bool{},
	}
}

// cheapest adds the cheapest cover to a cluster's pool. It returns a cost that no cover is below.
func (c *coverer) cheapest(of *cluster, p *prices) (bound float64, added bool) {
	var best *cover
	_, c.cutoff = of.cheapestKnown(p)
	c.visit = func(found *cover, cost float64) { best, c.cutoff = found, cost }
	c.prepare(of, p)
	finished := c.exploreFrom(coarse, coverSteps*len(of.goals))
	added = best != nil && of.keep(best)
	if !finished {
		return min(c.rest[0], c.cutoff), added
	}
	return c.cutoff, added
}

// below returns the covers that cost less than a cutoff, and whether those are all.
func (c *coverer) below(of *cluster, p *prices, cutoff float64, steps int) (covers []*cover, all bool) {
	seen := map[string]bool{}
	c.cutoff = cutoff
	c.visit = func(found *cover, _ float64) {
		if key := found.key(); !seen[key] {
			seen[key], covers = true, append(covers, found)
		}
	}
	for _, known := range of.pool {
		if p.of(known) < cutoff {
			c.visit(known, 0)
		}
	}
	c.prepare(of, p)
	all = c.exploreFrom(byLots, steps/stepWeight/int(of.finest))
	return covers, all
}

// prepare sorts each need's lines by their prices, and works out the floors.
func (c *coverer) prepare(of *cluster, p *prices) {
	c.cluster, c.prices = of, p
	c.rest = slices.Grow(c.rest[:0], len(of.goals)+1)[:len(of.goals)+1]
	c.rest[len(of.goals)] = 0
	for g, ways := range slices.Backward(of.goals) {
		least := 0.0
		if p.fewest == len(of.goals) {
			least = math.Inf(1)
		}
		for i := range ways {
			w := &ways[i]
			w.floor = -float64(w.value) - p.prize
			for n := range w.needs {
				c.sortSupplies(&w.needs[n])
				w.floor += w.needs[n].floor
			}
			least = min(least, w.floor)
		}
		slices.SortStableFunc(ways, func(a, b way) int { return cmp.Compare(a.floor, b.floor) })
		c.rest[g] = c.rest[g+1] + least
	}
}

func (c *coverer) sortSupplies(n *need) {
	for i := range n.from {
		s := &n.from[i]
		s.unit = c.weight[s.Order]
		if !math.IsInf(s.unit, 1) {
			s.unit *= s.rate / float64(s.yield)
		}
	}
	rank := func(s *supply) float64 {
		if s.Owned && s.unit == 0 {
			return -1
		}
		return s.unit
	}
	slices.SortFunc(n.from, func(a, b supply) int { return cmp.Or(cmp.Compare(rank(&a), rank(&b)), a.index-b.index) })
	n.floor = c.splitCost(n.from, n.amount)
	c.steps -= stepWeight * len(n.from)
}

// splitCost returns what an amount would cost if lots could be split, and each were at its lowest price.
func (c *coverer) splitCost(from []supply, amount int64) (cost float64) {
	missing := float64(amount)
	for i := 0; missing > 0; i++ {
		if i == len(from) {
			return math.Inf(1)
		}
		s := &from[i]
		got := min(missing, float64(s.useful*s.Pieces-c.taken[s.index])*float64(s.yield))
		if got > 0 {
			cost, missing = cost+float64(got*s.unit), missing-got
		}
	}
	return cost
}

// exploreFrom searches ever more finely, with some steps for each grain. It reports whether the finest got through.
func (c *coverer) exploreFrom(first grain, steps int) bool {
	for c.grain = first; c.grain <= c.finest; c.grain++ {
		c.left = steps
		clear(c.reached)
		c.nextGoal(position{headroom: math.Inf(1)})
		c.steps -= stepWeight * (steps - c.left)
	}
	return c.left > 0
}

func (c *coverer) rulesOut(cost float64) bool { return c.left <= 0 || cost >= c.cutoff-tolerance }

func (c *coverer) nextGoal(at position) {
	c.left--
	switch {
	case at.met+len(c.goals)-at.goal < c.fewest || c.rulesOut(at.floor+c.rest[at.goal]):
		return
	case at.goal == len(c.goals):
		c.finish(at)
		return
	case at.goal > 1 && c.isRepeat(at):
		return
	}
	for i := range c.goals[at.goal] {
		w, next := &c.goals[at.goal][i], at
		if c.rulesOut(at.floor + w.floor + c.rest[at.goal+1]) {
			break
		}
		next.way, next.need, next.goods = w, 0, 0
		next.met, next.value, next.floor = at.met+1, at.value+w.value, at.floor+w.floor
		c.nextNeed(next)
	}
	at.goal++
	c.nextGoal(at)
}

// isRepeat reports whether the earlier goals have taken the same pieces before, shared out in another way.
func (c *coverer) isRepeat(at position) bool {
	var key []byte
	for _, number := range []int64{int64(at.goal), int64(at.met), at.value} {
		key = binary.AppendVarint(key, number)
	}
	for _, line := range c.cluster.lines {
		key = binary.AppendVarint(key, c.taken[line])
	}
	c.left -= 1 + len(c.cluster.lines)/8
	repeated := c.reached[string(key)]
	c.reached[string(key)] = true
	return repeated
}

func (c *coverer) nextNeed(at position) {
	if at.need < len(at.way.needs) {
		n := &at.way.needs[at.need]
		at.floor -= n.floor
		c.fill(at, n.from, n.amount)
		return
	}
	if at.goods <= at.way.ceiling+tolerance {
		at.goal, at.headroom = at.goal+1, min(at.headroom, (at.way.ceiling+1)/at.goods)
		c.nextGoal(at)
	}
}

// spend counts pieces toward the way's ceiling, and reports whether that leaves enough for the rest from other lines.
func (at *position) spend(s *supply, pieces int64, others []supply, rest int64) bool {
	if at.way.ceiling >= Unaffordable {
		return true
	}
	if s.takers == 1 {
		at.goods += s.price(divideUp(pieces, s.Pieces))
	} else {
		at.goods += float64(s.rate * float64(pieces))
	}
	lowest := float64(Unaffordable)
	for i := range others {
		if !math.IsInf(others[i].unit, 1) {
			lowest = min(lowest, others[i].rate/float64(others[i].yield))
		}
	}
	return at.goods+float64(lowest*float64(max(rest, 0))) <= at.way.ceiling+tolerance
}

// fill tries each of some lines as the next one to give toward what is missing.
func (c *coverer) fill(at position, from []supply, missing int64) {
	if missing <= 0 {
		at.need++
		c.nextNeed(at)
		return
	}
	for i := range from {
		c.left--
		if c.rulesOut(at.floor + c.splitCost(from[i:], missing) + c.rest[at.goal+1]) {
			return
		}
		s := &from[i]
		if !c.hasRival(s.Order) {
			c.takeFrom(at, s, from[i+1:], missing)
		}
		if s.Owned && s.takers == 1 {
			return
		}
	}
}

func (c *coverer) hasRival(order int) bool {
	return slices.ContainsFunc(c.market.orders[order].siblings, func(o int) bool { return o != order && c.uses[o] > 0 })
}

// takeFrom tries each number of a line's pieces, most first. While a later need may still take the rest of a lot, the
// line counts at its lowest price.
func (c *coverer) takeFrom(at position, s *supply, others []supply, missing int64) {
	before, weight := c.taken[s.index], c.weight[s.Order]
	if c.uses[s.Order] == 0 {
		at.floor += c.charge[s.slot]
	}
	most := min(divideUp(missing, s.yield), s.useful*s.Pieces-before)
	for pieces, tries := most, 0; pieces > 0 && (tries < 2 || c.grain != coarse); tries++ {
		c.left--
		rest := missing - pieces*s.yield
		after := c.splitCost(others, rest) + c.rest[at.goal+1]
		// The other lines cost more, so fewer pieces only raise this bound, unless these are more than is missing.
		least := float64(weight * s.rate * float64(pieces))
		if c.rulesOut(at.floor+least+after) && rest >= 0 {
			return
		}
		next, lots := at, divideUp(before+pieces, s.Pieces)
		if s.last {
			least = float64(weight * (s.price(lots) - float64(s.rate*float64(before))))
		}
		next.floor += least
		if !c.rulesOut(next.floor+after) && next.spend(s, pieces, others, rest) {
			c.take(pick{s, pieces, &at.way.needs[at.need]})
			c.fill(next, others, rest)
			c.giveBack()
		}
		wholeLots := s.last || c.grain != byPieces
		switch {
		case s.Owned && s.takers == 1, wholeLots && lots <= s.MinLots:
			return
		case wholeLots:
			pieces = (lots-1)*s.Pieces - before
		default:
			pieces--
		}
	}
}

func (c *coverer) take(p pick) {
	c.taken[p.index] += p.pieces
	c.uses[p.Order]++
	c.picks = append(c.picks, p)
}

func (c *coverer) giveBack() {
	p := c.picks[len(c.picks)-1]
	c.taken[p.index] -= p.pieces
	c.uses[p.Order]--
	c.picks = c.picks[:len(c.picks)-1]
}

// unused returns the pieces of a line that are bought, and that no need has taken.
func (c *coverer) unused(s *supply) int64 {
	return max(divideUp(c.taken[s.index], s.Pieces), s.MinLots)*s.Pieces - c.taken[s.index]
}

// isSpare reports whether a line could do with a lot less, because its need can use what is left over of other lines.
func (c *coverer) isSpare(p pick) bool {
	freed := p.Pieces - c.unused(p.supply)
	if c.taken[p.index] <= p.MinLots*p.Pieces {
		freed = c.taken[p.index]
	}
	if p.Owned || freed > p.pieces {
		return false
	}
	surplus := -float64(p.need.amount)
	for _, other := range c.picks {
		if other.need == p.need {
			surplus += float64(float64(other.pieces) * float64(other.yield))
		}
		if other.need == p.need && other.index != p.index {
			surplus += float64(float64(c.unused(other.supply)) * float64(other.yield))
		}
	}
	return float64(freed)*float64(p.yield) <= surplus
}

// finish prices the cover exactly.
func (c *coverer) finish(at position) {
	c.left -= 2 * len(c.picks)
	if slices.ContainsFunc(c.picks, c.isSpare) {
		return
	}
	found := &cover{goals: at.met, value: at.value, headroom: at.headroom}
	for _, p := range c.picks {
		if !slices.ContainsFunc(found.lots, func(l lineLots) bool { return l.line == p.index }) {
			lots := divideUp(c.taken[p.index], p.Pieces)
			found.lots = append(found.lots, lineLots{p.index, lots})
			found.spend(p.supply, p.price(lots))
		}
	}
	if cost := c.of(found); cost < c.cutoff-tolerance {
		slices.SortFunc(found.lots, func(a, b lineLots) int { return a.line - b.line })
		c.visit(found, cost)
	}
}

func (c *cover) spend(s *supply, goods float64) {
	i := slices.IndexFunc(c.parts, func(p part) bool { return p.order == s.Order })
	if i < 0 {
		i, c.parts = len(c.parts), append(c.parts, part{order: s.Order, slot: s.slot})
	}
	c.parts[i].goods += goods
}
