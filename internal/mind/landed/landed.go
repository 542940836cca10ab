// Package landed finds the orders with the lowest landed cost: goods, minimums and shipping together.
//
// It knows no names, times or currencies. Its caller lists the orders that could be placed, the lines that each could
// hold, and the needs that each line can fill.
//
// Goals that could use the same lines form a cluster, and a cover is one way to buy for a cluster (cluster.go,
// cover.go). Clusters depend on each other only through the orders' fees and thresholds, the budget and the number of
// goals. Putting a price on each of those lets every cluster choose alone, which gives a lower bound (relaxation.go).
// The search branches on which orders are placed, and whether their shipping is free (search.go). Each branch is
// rounded to a plan and improved by local search (draft.go). Where all orders are decided and a gap is left, the covers
// that could close it are tried in every combination (combine.go). A plan's cost is always worked out in whole numbers,
// with any spare lots that take an order to a threshold (topup.go).
//
// Effort is counted in steps, never in time, so the same problem always has the same result. Products are wrapped in
// float64(), which keeps a compiler from fusing them with a sum, so that results are the same on every processor.
package landed

import "math"

// Unaffordable is a cost above every budget that can still be added to.
const Unaffordable = math.MaxInt64 >> 12

// Problem is what a buyer wants and where it can be had.
type Problem struct {
	Goals  []Goal
	Orders []Order
	Lines  []Line
	// Budget is in the buyer's minor units.
	Budget int64
	// Accepts, if set, may refuse a plan for rules that the problem does not state.
	Accepts func(Plan) bool
	// Steps bounds the search. Zero stands for a default that grows with the number of lines.
	Steps int
}

// Goal is met in one of its ways.
type Goal []Way

// Way is needs that must all be filled.
type Way struct {
	Needs []Need
	// Together says that one order must fill them all.
	Together bool
	// Ceiling is the most that its goods may cost with their share of shipping, and Value what it is worth. Both are in
	// the buyer's minor units.
	Ceiling, Value int64
}

// Need is an amount, and the lines that can supply it.
type Need struct {
	Amount int64
	From   []Supply
}

// Supply says how much of a need's amount one piece of a line is.
type Supply struct {
	Line  int
	Yield int64
}

// Order is an order that could be placed.
type Order struct {
	// Seller is shared by orders of which at most one may be placed.
	Seller int
	// Fee is for shipping, in the buyer's minor units.
	Fee int64
	// FreeOver and MinTotal are in the seller's. The fee is waived from FreeOver on, unless that is 0.
	FreeOver, MinTotal int64
	// Rate is the buyer's minor units for one of the seller's, and 0 if they are the same.
	Rate float64
}

// Total is what goods cost in the buyer's minor units, and in the seller's. Each is rounded on its own.
type Total struct{ Due, Own int64 }

// Line is goods that an order could hold, in lots.
type Line struct {
	Order int
	// Pieces is the number of parts of one lot that can go to different needs.
	Pieces           int64
	MinLots, MaxLots int64
	// Cost returns the total for a number of lots.
	Cost func(lots int64) Total
	// Breaks are the numbers of lots from which another price holds, in rising order. Between them, more lots never
	// cost less in all, nor more for each lot except by rounding.
	Breaks []int64
	// NoSpares rules out a lot that no need takes, even where it makes an order cheaper.
	NoSpares bool
	// Owned goods cost nothing, and are used first.
	Owned bool
}

// Plan is what to buy.
type Plan struct {
	// Lots is by line.
	Lots     []int64
	GoalsMet int
	// Cost is all that the buyer pays, and Value what the goals are worth in the ways that they are met.
	Cost, Value int64
}

// Result is the best plan that was found.
type Result struct {
	Plan
	// Bound is the least that as many goals can cost or, from MostGain, the most that can be gained.
	Bound int64
	// Proven says that no plan is better.
	Proven bool
}

// Cheapest returns the plan that meets the most goals within the budget, at the lowest cost.
func Cheapest(p Problem) Result {
	s := newSearch(p, false)
	mostProven := true
	for s.best.GoalsMet < s.mostGoals {
		before := s.best.GoalsMet
		bound := s.run(before+1, s.steps/2)
		if s.best.GoalsMet == before {
			mostProven = bound > s.Budget
			break
		}
	}
	bound := s.run(s.best.GoalsMet, s.steps)
	return Result{s.best, max(bound, 0), mostProven && bound >= s.best.Cost}
}

// MostGain returns the plan within the budget whose value exceeds its cost the most.
func MostGain(p Problem) Result {
	s := newSearch(p, true)
	bound := -s.run(0, s.steps)
	return Result{s.best, bound, bound <= s.best.Value-s.best.Cost}
}
