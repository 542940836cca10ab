// Package tally counts purchases toward goals: which goals they meet, what an offer would add, and what is paid toward
// each. It knows no names. Its caller says which needs each line of a purchase can fill.
package tally

import (
	"slices"

	"github.com/agora/agora/internal/allot"
	"github.com/agora/agora/internal/measure"
)

// The steps of an integer program that one count may take, and that all questions about offers may take after it.
const (
	countWork = 100_000_000
	offerWork = 20_000_000
)

// Goals is what a buyer wants.
type Goals struct {
	// Ways holds each goal's alternatives.
	Ways [][]Way
	// Needs and Ceilings are those of all ways. A ceiling is in minor units.
	Needs    []Need
	Ceilings []int64
}

// Way is one set of goods that meets a goal.
type Way struct {
	// Needs and Ceilings are positions in the lists of Goals. Ways of one goal may share a ceiling.
	Needs, Ceilings []int
	// Together says that all must come from one purchase.
	Together bool
}

// WayAt names a way of a goal.
type WayAt struct{ Goal, Way int }

// Need is a number of units for a way.
type Need struct {
	WayAt
	Units int64
	// Amount, if there is one, stands in place of Units. The lines that fill it must have sizes of its dimension.
	Amount measure.Measure
}

// Purchase is a receipt, a hold or an offer.
type Purchase struct {
	Lines []Line
	Total int64
	// Itemized says that each line has its Total. The rest of the purchase's is shipping.
	Itemized bool
}

// Line is units that can fill some needs.
type Line struct {
	Units int64
	Needs []int
	Size  measure.Measure
	Total int64
}

// Tally is purchases held against goals. It is not safe for concurrent use.
type Tally struct {
	goals     *Goals
	purchases []Purchase
	work      int
	met       []bool // nil until it is asked for
}

// New returns the tally of some purchases.
func New(goals *Goals, purchases []Purchase) *Tally {
	return &Tally{goals: goals, purchases: slices.Clip(purchases), work: offerWork}
}

// Count is the result of sharing out the goods.
type Count struct {
	Met []bool
	// Exact is false if another sharing might meet more goals.
	Exact bool
	// WithinCeilings says that the totals can be charged to the goals with no ceiling passed.
	WithinCeilings bool
}

// Count shares out the goods so that the most goals are met. Goods that are too dear for one goal go to another.
func (t *Tally) Count() Count {
	h := t.holdings(new(countWork))
	count := Count{Met: make([]bool, len(h.Ways)), Exact: true, WithinCeilings: true}
	for _, group := range h.linked() {
		s := h.share(group)
		count.Exact = count.Exact && s.exact
		count.WithinCeilings = count.WithinCeilings && s.passed == nil
		for _, c := range s.claims {
			count.Met[c.Goal] = c.whole
		}
	}
	return count
}

// IsMet reports whether Count finds a goal met. It counts only once.
func (t *Tally) IsMet(goal int) bool {
	if t.met == nil {
		t.met = t.Count().Met
	}
	return t.met[goal]
}

// holdings is the lines of all purchases in one list.
type holdings struct {
	*Goals
	purchases []Purchase
	work      *int
	// These are by line. units counts portions, and portions says how many of them make a unit.
	units    []int64
	portions []int64
	totals   []int64
	purchase []int
	fills    [][]int
	// from holds the lines that can fill each need.
	from [][]int
}

func (t *Tally) holdings(work *int, offers ...Purchase) *holdings {
	h := &holdings{Goals: t.goals, purchases: append(t.purchases, offers...), work: work}
	h.from = make([][]int, len(h.Needs))
	var lines []Line
	for p, purchase := range h.purchases {
		for _, line := range purchase.Lines {
			for _, need := range line.Needs {
				h.from[need] = append(h.from[need], len(h.units))
			}
			h.units, h.purchase, h.fills = append(h.units, line.Units), append(h.purchase, p), append(h.fills, line.Needs)
			h.totals = append(h.totals, line.Total)
		}
		lines = append(lines, purchase.Lines...)
	}
	h.measureOut(lines)
	return h
}

func (g *Goals) way(at WayAt) Way { return g.Ways[at.Goal][at.Way] }

// linesOf returns the lines that a goal could use.
func (h *holdings) linesOf(goal int) (lines []int) {
	for _, way := range h.Ways[goal] {
		for _, need := range way.Needs {
			lines = append(lines, h.from[need]...)
		}
	}
	return lines
}

// linked groups the goals that could use the same purchases, even through others.
func (h *holdings) linked() [][]int {
	return allot.Groups(len(h.Ways), func(goal int) []int {
		purchases := h.linesOf(goal)
		for i, line := range purchases {
			purchases[i] = h.purchase[line]
		}
		return purchases
	})
}

// linkedTo returns the goals whose count can depend on the last purchase.
func (h *holdings) linkedTo() []int {
	for _, line := range h.purchases[len(h.purchases)-1].Lines {
		if len(line.Needs) > 0 {
			groups := h.linked()
			goal := h.Needs[line.Needs[0]].Goal
			return groups[slices.IndexFunc(groups, func(group []int) bool { return slices.Contains(group, goal) })]
		}
	}
	return nil
}

// claim is the way that a goal takes, and the lines that it may draw on.
type claim struct {
	WayAt
	demands allot.Option
	// whole says that it gets all that it needs.
	whole bool
}

// claimOn returns a way's claim on the lines that pass a filter.
func (h *holdings) claimOn(at WayAt, usable func(line int) bool) claim {
	return h.packedClaim(at, usable, packing{units: h.units})
}

func (h *holdings) packedClaim(at WayAt, usable func(line int) bool, p packing) claim {
	c := claim{WayAt: at}
	for _, need := range h.way(at).Needs {
		from := slices.DeleteFunc(slices.Clone(h.from[need]), func(line int) bool { return !usable(line) })
		c.demands = append(c.demands, h.demands(h.Needs[need], from, p)...)
	}
	return c
}

func (c claim) wanted() (units int64) {
	for _, demand := range c.demands {
		units += demand.Units
	}
	return units
}

func anyLine(int) bool { return true }

// fitsAlone is false for a claim that lacks units even without rivals.
func (c claim) fitsAlone(units []int64) bool {
	for _, demand := range c.demands {
		missing := demand.Units
		for _, line := range demand.From {
			missing -= units[line]
		}
		if missing > 0 {
			return false
		}
	}
	return true
}

// filter says which lines a way may draw on.
type filter func(at WayAt, line int) bool

func unfiltered(WayAt, int) bool { return true }

// claimsOf returns the claims by which a goal could be met.
func (h *holdings) claimsOf(goal int, units []int64, usable filter) (claims []claim) {
	for w, way := range h.Ways[goal] {
		at, lines := WayAt{goal, w}, h.from[way.Needs[0]]
		add := func(usable func(line int) bool) {
			for skipped := range h.packings(at) {
				claims = append(claims, h.packedClaim(at, usable, packing{units, skipped}))
			}
		}
		if len(lines) > 0 && !way.Together {
			add(func(line int) bool { return usable(at, line) })
			continue
		}
		var tried []int
		for _, first := range lines {
			if p := h.purchase[first]; !slices.Contains(tried, p) {
				tried = append(tried, p)
				add(func(line int) bool { return h.purchase[line] == p && usable(at, line) })
			}
		}
	}
	return slices.DeleteFunc(claims, func(c claim) bool { return !c.fitsAlone(units) })
}

// most returns the most claims of some goals that the units can meet together.
func (h *holdings) most(goals []int, units []int64, usable filter) (met []claim, exact bool) {
	claims, options := make([][]claim, len(goals)), make([][]allot.Option, len(goals))
	for i, goal := range goals {
		claims[i] = h.claimsOf(goal, units, usable)
		for _, c := range claims[i] {
			options[i] = append(options[i], c.demands)
		}
	}
	chosen, exact := allot.Most(units, options, h.work)
	for i, option := range chosen {
		if option != allot.Unmet {
			claims[i][option].whole = true
			met = append(met, claims[i][option])
		}
	}
	return met, exact && (len(met) == len(goals) || !slices.ContainsFunc(goals, h.choosesSizes))
}

// draw gives claims what they can get of the units, the earlier ones first. It returns what they got in all.
func draw(plan *allot.Plan, claims ...claim) (got int64) {
	for _, c := range claims {
		for _, demand := range c.demands {
			got += plan.Add(demand.Units, demand.From)
		}
	}
	return got
}
