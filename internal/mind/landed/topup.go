package landed

import (
	"slices"
	"sort"
)

const (
	// topUpSteps bounds the search for the spare lots of one order.
	topUpSteps = 2000
	// acceptSteps is what asking the caller about a plan counts for, for each goal.
	acceptSteps = 10_000
)

// offer settles covers if their estimated cost could make them the best plan.
func (s *search) offer(picks []*cover, cost float64) {
	if s.improves(planOf(picks, wholeBound(cost))) {
		s.settle(picks)
	}
}

func planOf(picks []*cover, cost int64) Plan {
	p := Plan{Cost: cost}
	for _, pick := range picks {
		p.GoalsMet, p.Value = p.GoalsMet+pick.goals, p.Value+pick.value
	}
	return p
}

func (s *search) improves(p Plan) bool {
	switch {
	case p.Cost > s.Budget:
		return false
	case s.forGain:
		return p.Value-p.Cost > s.best.Value-s.best.Cost
	}
	return p.GoalsMet > s.best.GoalsMet || p.GoalsMet == s.best.GoalsMet && p.Cost < s.best.Cost
}

// settle works out the orders for some covers in whole numbers, and keeps the plan if it is the best.
func (s *search) settle(picks []*cover) {
	// Spare lots count toward a ceiling, so a plan that is refused may do with those of other lines.
	refused := s.settleWith(picks, func(*line) bool { return true })
	if refused && slices.ContainsFunc(s.lines, func(l line) bool { return l.capped }) {
		s.settleWith(picks, func(l *line) bool { return !l.capped })
	}
}

// settleWith takes spare lots only of some lines, and reports whether the plan was refused.
func (s *search) settleWith(picks []*cover, mayTopUp func(*line) bool) (refused bool) {
	p := planOf(picks, 0)
	p.Lots = make([]int64, len(s.lines))
	placed := make([]bool, len(s.orders))
	for _, pick := range picks {
		for _, l := range pick.lots {
			p.Lots[l.line], placed[s.lines[l.line].Order] = l.lots, true
		}
	}
	s.steps -= 20 + len(s.lines)
	least, markups := p, make([]float64, len(s.orders))
	for o := range s.orders {
		if placed[o] {
			total, floor := s.place(&s.orders[o], p.Lots, mayTopUp)
			p.Cost, least.Cost = min(p.Cost+total, Unaffordable), min(least.Cost+floor, Unaffordable)
			markups[o] = s.markup(&s.orders[o], p.Lots, total)
		}
	}
	if least.Cost < p.Cost && s.improves(least) && p.GoalsMet >= s.goals {
		s.unsettled = min(s.unsettled, float64(least.Cost-least.Value))
	}
	if !s.improves(p) {
		return false
	}
	refused = slices.ContainsFunc(picks, func(pick *cover) bool { return pick.passesCeiling(markups) })
	if !refused && s.Accepts != nil {
		s.steps -= acceptSteps * len(s.Goals)
		refused = !s.Accepts(p)
	}
	if !refused {
		s.best = p
	}
	return refused
}

// markup returns an order's total over that of its goods.
func (s *search) markup(o *order, lots []int64, total int64) float64 {
	var goods int64
	for _, i := range o.lines {
		goods += s.lines[i].cost(lots[i]).Due
	}
	return float64(total) / float64(max(goods, 1))
}

// passesCeiling reports whether a cover is certain to, if shipping is shared among an order's goods by their cost.
func (c *cover) passesCeiling(markups []float64) bool {
	var landed float64
	for _, p := range c.parts {
		landed += float64(p.goods * markups[p.order])
	}
	// Of several goals from several orders, the one with the least headroom may bear less than their average.
	return landed > 0 && (c.goals == 1 || len(c.parts) == 1) && landed > c.headroom*c.goods()
}

// place turns the lots that are needed of an order's lines into those to buy. It returns the total, and what no other
// choice of spare lots is below.
func (s *search) place(o *order, lots []int64, mayTopUp func(*line) bool) (total, floor int64) {
	t := topUp{}
	var goods Total
	for _, i := range o.lines {
		l := &s.lines[i]
		bought, cost := l.atLeast(lots[i])
		if !l.NoSpares && !l.Owned && mayTopUp(l) {
			t.lines = append(t.lines, spare{line: l, index: i, needed: lots[i], base: cost})
		}
		lots[i], goods = bought, goods.plus(cost)
	}
	total = o.landed(goods)
	floor = total
	var chosen []lineLots
	for _, tariff := range o.tariffs {
		least := max(wholeBound(tariff.least), goods.Due) + int64(tariff.fee)
		if tariff.threshold <= goods.Own || least >= total {
			continue
		}
		finished := t.search(tariff.threshold - goods.Own)
		s.steps -= stepWeight * (topUpSteps - t.left)
		if more := o.landed(goods.plus(t.extra)); t.best != nil && more < total {
			total, chosen = more, t.best
		}
		if !finished {
			floor = min(floor, least)
		}
	}
	for _, l := range chosen {
		lots[l.line] = l.lots
	}
	return total, min(floor, total)
}

// spare is a line of which more may be bought than is needed.
type spare struct {
	*line
	index  int
	needed int64
	base   Total
}

// topUp searches for the cheapest spare lots that make up a shortfall in the seller's currency.
type topUp struct {
	lines       []spare
	short       int64
	left        int
	best, sofar []lineLots
	extra       Total
}

// search reports whether it got through. It tries one line first, then two, and then any number, and prefers the lines
// that the order already has.
func (t *topUp) search(short int64) bool {
	slices.SortStableFunc(t.lines, func(a, b spare) int { return int(min(b.needed, 1) - min(a.needed, 1)) })
	t.short, t.left, t.best, t.extra = short, topUpSteps, nil, Total{Unaffordable, Unaffordable}
	for _, most := range []int{1, 2, len(t.lines) + 1} {
		t.extend(t.lines, Total{}, most)
	}
	return t.left > 0
}

func (t *topUp) extend(lines []spare, spent Total, most int) {
	for i, l := range lines {
		if t.left <= 0 {
			return
		}
		first := max(l.needed, l.MinLots)
		enough := l.firstToCost(first, t.short-spent.Own+l.base.Own)
		t.left -= 4
		if enough <= l.MaxLots {
			bought, _ := l.atLeast(enough)
			t.try(l, bought, nil, spent, 0)
		}
		// Fewer lots may be enough too, where they lose a discount.
		for lots := enough - 1; lots >= first && t.left > 0 && most > 1; lots-- {
			t.try(l, lots, lines[i+1:], spent, most-1)
		}
	}
}

// firstToCost returns the fewest lots, from some number on, whose cheapest purchase comes to an amount of the seller's.
// It returns more than MaxLots if there are none.
func (l *line) firstToCost(from, own int64) int64 {
	reaches := func(more int) bool {
		_, cost := l.atLeast(min(from+int64(more), l.MaxLots))
		return cost.Own >= own || from+int64(more) > l.MaxLots
	}
	span := 1
	for !reaches(span) {
		span *= 2
	}
	return from + int64(sort.Search(span, reaches))
}

func (t *topUp) try(l spare, lots int64, others []spare, spent Total, most int) {
	t.left--
	more := l.cost(lots).minus(l.base)
	spent = spent.plus(more)
	if more.Own <= 0 || spent.Due >= t.extra.Due {
		return
	}
	t.sofar = append(t.sofar, lineLots{l.index, lots})
	if spent.Own >= t.short {
		t.best, t.extra = slices.Clone(t.sofar), spent
	} else {
		t.extend(others, spent, most)
	}
	t.sofar = t.sofar[:len(t.sofar)-1]
}
