// Package basket finds the purchases that meet the most goals within a budget,
// and among those the cheapest and then the soonest; or else those that gain the most.
package basket

import (
	"slices"
	"sort"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
)

// Purchase is a number of lots from a source, named by its index.
type Purchase struct {
	Source int
	Lots   int64
}

// Errand is purchases that only serve their goals together.
type Errand struct {
	Purchases []Purchase
	// At is when all of them can be made.
	At time.Time
}

// Basket is the best that can be done.
type Basket struct {
	Errands  []Errand
	GoalsMet int
}

// Problem is what a buyer wants and what it knows.
type Problem struct {
	Goals   []agora.Goal
	Sources []Source
	// Budget is what is left, in minor units.
	Budget int64
	// Deadline is zero if there is none.
	Now, Deadline time.Time
}

// Solve returns the best basket. It is exact unless goals that compete for the
// same goods need more than maxWork steps; then it is the best one found.
func Solve(p Problem) Basket {
	groups := p.groups()
	tables := make([][]choice, len(groups))
	for i, g := range groups {
		tables[i] = g.cheapestByCount(g.times[len(g.times)-1])
	}
	var basket Basket
	for i, count := range bestCounts(tables, p.Budget) {
		basket.GoalsMet += count
		if len(tables[i][count].purchases) > 0 {
			basket.Errands = append(basket.Errands, groups[i].soonest(count, tables[i][count]))
		}
	}
	return basket
}

// group is goals that could use the same sources, and so are solved together.
type group struct {
	*Problem
	members []int         // the goals' positions in the problem
	ways    [][]agora.Way // by member
	sources []int
	times   []time.Time // now, and the restocks until the deadline
}

func (p *Problem) groups() (groups []group) {
	ways, useful := make([][]agora.Way, len(p.Goals)), make([][]int, len(p.Goals))
	for i, goal := range p.Goals {
		ways[i] = goal.Ways()
		for s, source := range p.Sources {
			if slices.ContainsFunc(ways[i], source.helps) {
				useful[i] = append(useful[i], s)
			}
		}
	}
	for _, members := range allot.Groups(len(p.Goals), func(goal int) []int { return useful[goal] }) {
		g := group{Problem: p, members: members}
		for _, goal := range members {
			g.ways, g.sources = append(g.ways, ways[goal]), append(g.sources, useful[goal]...)
		}
		slices.Sort(g.sources)
		g.sources = slices.Compact(g.sources)
		g.times = g.restockTimes()
		groups = append(groups, g)
	}
	return groups
}

func (s Source) helps(way agora.Way) bool { return slices.ContainsFunc(way.Needs, s.fills) }

func (s Source) fills(need agora.Need) bool {
	return slices.ContainsFunc(s.Lot, func(item agora.Item) bool { return need.Takes(item, s.Tags) })
}

func (g group) restockTimes() []time.Time {
	times := []time.Time{g.Now}
	for _, s := range g.sources {
		for _, at := range g.Sources[s].Restocks {
			if at.After(g.Now) && (g.Deadline.IsZero() || !at.After(g.Deadline)) {
				times = append(times, at)
			}
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return slices.CompactFunc(times, time.Time.Equal)
}

// soonest returns the earliest errand that is as good as the latest one.
func (g group) soonest(count int, latest choice) Errand {
	errand := Errand{latest.purchases, g.times[len(g.times)-1]}
	sort.Search(len(g.times)-1, func(i int) bool {
		sooner := g.cheapestByCount(g.times[i])[count]
		if sooner.cost <= latest.cost {
			errand = Errand{sooner.purchases, g.times[i]}
		}
		return sooner.cost <= latest.cost
	})
	return errand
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
