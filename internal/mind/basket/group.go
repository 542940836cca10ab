package basket

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
)

// way is a way to meet a goal, with its needs numbered as agora.Tally numbers them.
type way struct {
	demands  []demand
	together bool
	// ceiling is the most that it may cost.
	ceiling int64
}

// demand is units for a need, tied to a venue if it is part of one receipt.
type demand struct {
	need  int
	units int64
	venue string
}

// group is goals that could use the same sources, and so are solved together.
type group struct {
	*Problem
	members []int   // the goals' positions in the problem
	ways    [][]way // by member
	sources []int
	times   []time.Time // now, and the restocks until the deadline
	// needs holds, for each source of the problem and each item of its lot, the needs that it can fill.
	needs [][][]int
	units []int64 // by need
	// capped says that a member has a maximum price.
	capped bool
	// tally is of the members alone. It is nil unless they are capped or the problem is strict.
	tally *agora.Tally
}

func (p *Problem) groups() (groups []group) {
	ways, goalOf, units := numberWays(p.Goals)
	index := agora.NewTally(p.Goals, nil)
	needs, useful := make([][][]int, len(p.Sources)), make([][]int, len(p.Goals))
	for s, source := range p.Sources {
		for _, item := range source.Lot {
			takers := index.Takers(item, source.Tags)
			needs[s] = append(needs[s], takers)
			for _, need := range takers {
				useful[goalOf[need]] = append(useful[goalOf[need]], s)
			}
		}
	}
	for _, members := range allot.Groups(len(p.Goals), func(goal int) []int { return useful[goal] }) {
		g := group{Problem: p, members: members, needs: needs, units: units}
		var goals []agora.Goal
		for _, goal := range members {
			goals, g.ways = append(goals, p.Goals[goal]), append(g.ways, ways[goal])
			g.sources = append(g.sources, useful[goal]...)
		}
		slices.Sort(g.sources)
		g.sources = slices.Compact(g.sources)
		g.times = g.restockTimes()
		g.capped = g.hasWay(func(w way) bool { return w.ceiling < impossible })
		if g.capped || p.Strict {
			g.tally = agora.NewTally(goals, nil)
		}
		groups = append(groups, g)
	}
	return groups
}

// numberWays returns the ways of each goal, and the goal and the units of each need.
func numberWays(goals []agora.Goal) (ways [][]way, goalOf []int, units []int64) {
	ways = make([][]way, len(goals))
	for i, goal := range goals {
		maxPrices := goal.MaxPrices()
		for w, written := range goal.Ways() {
			numbered := way{together: written.Together, ceiling: impossible}
			if maxPrices[w] != nil {
				numbered.ceiling = maxPrices[w].Minor()
			}
			for _, need := range written.Needs {
				numbered.demands = append(numbered.demands, demand{need: len(goalOf), units: need.Quantity})
				goalOf, units = append(goalOf, i), append(units, need.Quantity)
			}
			ways[i] = append(ways[i], numbered)
		}
	}
	return ways, goalOf, units
}

func (g group) hasWay(such func(way) bool) bool {
	return slices.ContainsFunc(g.ways, func(ways []way) bool { return slices.ContainsFunc(ways, such) })
}

func (g group) needsVenues() bool { return g.hasWay(func(w way) bool { return w.together }) }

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
