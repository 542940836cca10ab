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
