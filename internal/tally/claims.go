package tally

import (
	"slices"

	"github.com/agora/agora/internal/allot"
)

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
