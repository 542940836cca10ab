package landed

import (
	"math"
	"slices"
)

// draft is a cover for each cluster, which local search improves with the known covers.
type draft struct {
	*search
	picks []*cover
	// These are by order: the cost of its goods, that cost once landed, and the clusters that use it.
	goods, landed []float64
	users         []int
	// cost is the sum of landed.
	cost float64
}

func (s *search) newDraft() *draft {
	n := len(s.orders)
	d := &draft{search: s, goods: make([]float64, n), landed: make([]float64, n), users: make([]int, n)}
	for _, c := range s.clusters {
		d.picks = append(d.picks, c.pool[0])
	}
	return d
}

func (d *draft) clone() *draft {
	d.steps -= len(d.picks) + len(d.orders)
	return &draft{
		d.search, slices.Clone(d.picks), slices.Clone(d.goods), slices.Clone(d.landed), slices.Clone(d.users), d.cost,
	}
}

func (d *draft) set(c int, next *cover) {
	d.add(d.picks[c], -1)
	d.add(next, 1)
	d.picks[c] = next
}

func (d *draft) add(pick *cover, times int) {
	for _, p := range pick.parts {
		d.goods[p.order] += float64(float64(times) * p.goods)
		d.users[p.order] += times
		landed := 0.0
		if d.users[p.order] > 0 {
			landed = d.orders[p.order].estimate(d.goods[p.order])
		}
		d.cost += landed - d.landed[p.order]
		d.landed[p.order] = landed
	}
}

func (d *draft) isPlaced(order int) bool { return d.users[order] > 0 }

// costToAdd is infinite for a cover that would place a second order with a seller.
func (d *draft) costToAdd(pick *cover) (cost float64) {
	for _, p := range pick.parts {
		o := &d.orders[p.order]
		if d.users[p.order] == 0 && slices.ContainsFunc(o.siblings, d.isPlaced) {
			return math.Inf(1)
		}
		cost += o.estimate(d.goods[p.order]+p.goods) - d.landed[p.order]
	}
	return cost
}

// merit is what a cover is wanted for: its value, or its goals.
func (d *draft) merit(pick *cover) int64 {
	if d.forGain {
		return pick.value
	}
	return int64(pick.goals)
}

// move is another cover for a cluster, with what that changes.
type move struct {
	cluster int
	pick    *cover
	cost    float64
	merit   int64
}

// bestMove returns the move to one of a cluster's covers that has the highest score, if that is above a given one.
func (d *draft) bestMove(c int, covers []*cover, above float64, score func(move) float64) (best move, highest float64) {
	present, before := d.picks[c], d.cost
	d.add(present, -1)
	saved, highest := before-d.cost, above
	for _, pick := range covers {
		m := move{c, pick, d.costToAdd(pick) - saved, d.merit(pick) - d.merit(present)}
		if math.IsInf(m.cost, 1) || pick == present {
			continue
		}
		if next := score(m); next > highest {
			best, highest = m, next
		}
	}
	d.add(present, 1)
	d.steps -= 4 * (len(covers) + 2)
	return best, highest
}

// sweep makes the best move in each cluster that has one with a score above 0, and reports whether there was any. It
// keeps to the covers that use an order, unless that is anyOrder.
func (d *draft) sweep(order int, score func(move) float64) (moved bool) {
	for c, cluster := range d.clusters {
		covers := cluster.pool
		if order != anyOrder {
			covers = cluster.using[order]
		}
		if m, _ := d.bestMove(c, covers, tolerance, score); m.pick != nil {
			d.set(c, m.pick)
			moved = true
		}
	}
	return moved
}

// moveOnce makes the best move of all that has a score above 0, and reports whether there was one.
func (d *draft) moveOnce(score func(move) float64) bool {
	var best move
	var highest float64
	for c := range d.clusters {
		if m, next := d.bestMove(c, d.clusters[c].pool, highest, score); m.pick != nil {
			best, highest = m, next
		}
	}
	if best.pick != nil {
		d.set(best.cluster, best.pick)
	}
	return best.pick != nil
}

// gain scores a move by the aim of the search.
func (d *draft) gain(m move) float64 {
	const goalWorth = 1e13
	switch {
	case d.forGain:
		return float64(m.merit) - m.cost
	case m.merit == 0:
		return -m.cost
	}
	return float64(goalWorth*float64(m.merit)) - m.cost
}

func (d *draft) saving(m move) float64 {
	if m.merit != 0 {
		return 0
	}
	return -m.cost
}

// shedding prefers the move that saves the most for the merit that it gives up.
func (d *draft) shedding(m move) float64 {
	if m.merit >= 0 {
		return 0
	}
	// A move that saves nothing may still be the first of several that end an order.
	return max(-m.cost, tolerance) / float64(-m.merit)
}

// growth prefers the move that gains the most merit for its cost, within the budget.
func (d *draft) growth(left float64) func(move) float64 {
	return func(m move) float64 {
		if m.merit <= 0 || m.cost > left || d.gain(m) <= tolerance {
			return 0
		}
		return float64(m.merit) / max(m.cost, tolerance)
	}
}

// improve moves to a local optimum within the budget, and offers it to the search.
func (d *draft) improve() {
	const mostSweeps = 8
	budget := float64(d.Budget)
	score := d.gain
	if d.Budget < d.ample() {
		score = d.saving
	}
	for sweeps := 0; sweeps < mostSweeps && d.sweep(anyOrder, score); {
		sweeps++
	}
	changed := false
	for d.cost > budget+tolerance && d.moveOnce(d.shedding) {
		changed = true
	}
	for d.Budget < d.ample() && d.moveOnce(d.growth(budget-d.cost)) {
		changed = true
	}
	if changed {
		d.sweep(anyOrder, d.saving)
	}
	d.keepCeilings()
	d.offer(d.picks, d.cost)
}

// keepCeilings replaces the covers whose share of shipping takes them past a ceiling.
func (d *draft) keepCeilings() {
	for moved, rounds := true, 0; moved && rounds < len(d.picks); rounds++ {
		moved = false
		for c, pick := range d.picks {
			if !d.passesCeiling(pick, 0) {
				continue
			}
			d.set(c, d.clusters[c].pool[0])
			d.replace([]int{c}, func(next *cover) bool { return !d.passesCeiling(next, 1) })
			moved = true
		}
	}
}

// passesCeiling is for a cover that is in the draft, or is to be added once more.
func (d *draft) passesCeiling(pick *cover, added float64) bool {
	var landed float64
	for _, p := range pick.parts {
		if all := d.goods[p.order] + float64(added*p.goods); p.goods > 0 {
			landed += p.goods * d.orders[p.order].estimate(all) / all
		}
	}
	return landed > 0 && landed > pick.headroom*pick.goods()
}

// ample returns a budget that is unlikely to matter.
func (d *draft) ample() int64 {
	if !d.forGain && d.best.GoalsMet == d.mostGoals {
		return 0
	}
	return int64(min(4*d.scale, Unaffordable))
}

func (d *draft) isBetterThan(other *draft) bool {
	var merit int64
	for c, pick := range d.picks {
		merit += d.merit(pick) - d.merit(other.picks[c])
	}
	return d.gain(move{cost: d.cost - other.cost, merit: merit}) > tolerance
}
