package tally

import (
	"cmp"
	"math"
	"slices"

	"github.com/agora/agora/internal/allot"
)

// sharing is the goods given out among linked goals.
type sharing struct {
	claims []claim
	exact  bool
	// passed names the ways whose ceilings the totals do not fit, and is nil if they do.
	passed []WayAt
}

// share meets the most goals of a group. If that passes a ceiling, it tries again with each way kept from the lines
// whose price for a unit is more than it can afford for all of its units.
func (h *holdings) share(group []int) sharing {
	met, exact := h.most(group, h.units, unfiltered)
	if !slices.ContainsFunc(group, h.hasCeiling) {
		return sharing{claims: met, exact: exact}
	}
	first := h.charged(group, met, exact)
	if first.passed == nil {
		return first
	}
	met, exact = h.most(h.generousFirst(group), h.units, func(at WayAt, line int) bool {
		return h.priceFor(at, line) <= h.allowance(at)
	})
	if second := h.charged(group, met, exact); second.passed == nil {
		return second
	}
	return first
}

func (h *holdings) charged(group []int, met []claim, exact bool) sharing {
	claims, uses := h.giveOut(group, met)
	return sharing{claims, exact, h.charge(group, uses)}
}

func (g *Goals) hasCeiling(goal int) bool {
	return slices.ContainsFunc(g.Ways[goal], func(way Way) bool { return len(way.Ceilings) > 0 })
}

// allowance returns what a way may pay for a unit on average.
func (g *Goals) allowance(at WayAt) float64 {
	ceiling, units := math.Inf(1), int64(0)
	for _, c := range g.way(at).Ceilings {
		ceiling = min(ceiling, float64(g.Ceilings[c]))
	}
	for _, need := range g.way(at).Needs {
		units += g.Needs[need].Units
	}
	return ceiling / float64(units)
}

func (h *holdings) unitPrice(line int) float64 {
	purchase, units := h.purchases[h.purchase[line]], int64(0)
	if purchase.Itemized && len(purchase.Lines) > 1 {
		return float64(h.totals[line]) / float64(h.units[line])
	}
	for _, l := range purchase.Lines {
		units += l.Units
	}
	return float64(purchase.Total) / float64(units) / float64(h.portions[line])
}

func (g *Goals) generousFirst(goals []int) []int {
	most := make([]float64, len(g.Ways))
	for _, goal := range goals {
		for w := range g.Ways[goal] {
			most[goal] = max(most[goal], g.allowance(WayAt{goal, w}))
		}
	}
	return slices.SortedStableFunc(slices.Values(goals), func(a, b int) int { return cmp.Compare(most[b], most[a]) })
}

// use is units of a line that go to a way.
type use struct {
	WayAt
	units int64
}

// giveOut fills the claims that are met, and gives what is left to the other goals. The dearest units go to the ways
// that may pay the most. It returns all claims, and the uses of each line.
func (h *holdings) giveOut(group []int, met []claim) (claims []claim, uses [][]use) {
	claims = slices.Clone(met)
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(h.allowance(b.WayAt), h.allowance(a.WayAt)) })
	plan := allot.New(h.units)
	for _, c := range claims {
		draw(plan, h.dearestFirst(c))
	}
	for _, goal := range h.generousFirst(group) {
		if hasClaim(met, goal) {
			continue
		}
		if c, found := h.bestPart(goal, plan); found {
			c.whole = draw(plan, h.dearestFirst(c)) == c.wanted()
			claims = append(claims, c)
		}
	}
	return claims, usesOf(plan, claims, len(h.units))
}

func hasClaim(claims []claim, goal int) bool {
	return slices.ContainsFunc(claims, func(c claim) bool { return c.Goal == goal })
}

// usesOf returns the uses of each line, in a plan from which just these claims have drawn.
func usesOf(plan *allot.Plan, claims []claim, lines int) [][]use {
	uses := make([][]use, lines)
	nth := 0
	for _, c := range claims {
		for _, demand := range c.demands {
			for slot, units := range plan.Given(nth) {
				if line := demand.From[slot]; units > 0 {
					uses[line] = append(uses[line], use{c.WayAt, units})
				}
			}
			nth++
		}
	}
	return uses
}

// dearestFirst sorts the lines of a claim in place.
func (h *holdings) dearestFirst(c claim) claim {
	for _, demand := range c.demands {
		slices.SortStableFunc(demand.From, func(a, b int) int { return cmp.Compare(h.unitPrice(b), h.unitPrice(a)) })
	}
	return c
}

// bestPart returns the claim of an open goal that what is left fills the furthest.
func (h *holdings) bestPart(goal int, plan *allot.Plan) (best claim, found bool) {
	var furthest float64
	for w, way := range h.Ways[goal] {
		if way.Together || len(h.from[way.Needs[0]]) == 0 {
			continue
		}
		c := h.claimOn(WayAt{goal, w}, anyLine)
		if part := float64(draw(plan.Clone(), c)) / float64(c.wanted()); part > furthest {
			best, furthest, found = c, part, true
		}
	}
	return best, found
}
