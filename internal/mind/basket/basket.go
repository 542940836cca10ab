// Package basket finds the purchases that meet the most goals within a budget,
// and among those the cheapest and then the soonest; or else those that gain the most.
package basket

import (
	"slices"
	"sort"
	"time"

	"github.com/agora/agora/agora"
)

// Purchase is a number of lots from a source, named by its index.
type Purchase struct {
	Source int
	Lots   int64
}

// Batch is orders that are to be placed at the same time.
type Batch struct {
	// Orders holds the purchases that go on each receipt.
	Orders [][]Purchase
	// At is when all of them can be made.
	At time.Time
}

// Purchases returns those of all its orders.
func (e Batch) Purchases() []Purchase { return slices.Concat(e.Orders...) }

// Basket is the best that can be done.
type Basket struct {
	Batches  []Batch
	GoalsMet int
	// Unsure says that a search was too large to finish, so that a better basket may exist.
	Unsure bool
	// Cost is all that is paid. In a landed problem, no basket meets as many goals for less than LeastCost.
	Cost, LeastCost int64
}

// Problem is what a buyer wants and what it knows.
type Problem struct {
	Goals   []agora.Goal
	Sources []Source
	// Budget is what is left, in minor units.
	Budget int64
	// Deadline is zero if there is none.
	Now, Deadline time.Time
	// Receipts are what the owned sources have cost, which counts toward the goals' maximum prices.
	Receipts []agora.Receipt
	// Strict rules out a spare lot, even where it makes an order cheaper.
	Strict bool
	// Landed says that the sources' terms count, and the goals' amounts and times of delivery.
	Landed bool
}

// Solve returns the best basket within the budget and the goals' maximum prices.
func Solve(p Problem) Basket {
	if p.Landed {
		return solveLanded(p)
	}
	groups := p.groups()
	choosers, counts := make([]*chooser, len(groups)), make([]int, len(groups))
	var cost int64
	for i, g := range groups {
		choosers[i] = g.chooser(g.times[len(g.times)-1])
		counts[i] = choosers[i].most()
		cost += choosers[i].best[counts[i]].cost
	}
	if cost > p.Budget {
		tables := make([][]choice, len(groups))
		for i, c := range choosers {
			tables[i] = c.table(counts[i])
		}
		counts = bestCounts(tables, p.Budget)
	}
	var basket Basket
	for i, count := range counts {
		basket.GoalsMet += count
		basket.Unsure = basket.Unsure || choosers[i].unsure
		if latest := choosers[i].best[count]; len(latest.purchases) > 0 {
			purchases, at := groups[i].soonest(count, latest)
			if p.Strict {
				purchases = groups[i].withoutSpares(purchases, count)
			}
			for _, parcel := range groups[i].parcels(purchases) {
				basket.Batches = append(basket.Batches, Batch{p.byVenue(parcel), at})
			}
			for _, purchase := range purchases {
				basket.Cost += p.Sources[purchase.Source].Total(purchase.Lots)
			}
		}
	}
	return basket
}

// soonest returns the earliest purchases that are as good as the latest ones.
func (g group) soonest(count int, latest choice) (purchases []Purchase, at time.Time) {
	purchases, at = latest.purchases, g.times[len(g.times)-1]
	sort.Search(len(g.times)-1, func(i int) bool {
		sooner := g.chooser(g.times[i]).cheapest(count, programWork)
		if sooner.cost <= latest.cost {
			purchases, at = sooner.purchases, g.times[i]
		}
		return sooner.cost <= latest.cost
	})
	return purchases, at
}

// bestCounts decides how many goals of each group to meet.
func bestCounts(tables [][]choice, budget int64) []int {
	type split struct {
		cost   int64
		counts []int
	}
	byTotal := map[int]split{0: {}}
	most := 0
	for _, table := range tables {
		next := map[int]split{}
		for total := most; total >= 0; total-- {
			sofar, reached := byTotal[total]
			for count, c := range table {
				known, ok := next[total+count]
				if cost := sofar.cost + c.cost; reached && cost <= budget && (!ok || cost < known.cost) {
					next[total+count] = split{cost, append(slices.Clone(sofar.counts), count)}
					most = max(most, total+count)
				}
			}
		}
		byTotal = next
	}
	return byTotal[most].counts
}
