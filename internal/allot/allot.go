// Package allot shares out supplies among demands so that no unit counts twice.
package allot

import "slices"

// Plan is a largest assignment of supplied units to demands. It grows one
// supply at a time; what an earlier supply gave is moved but never reduced.
type Plan struct {
	unmet    []int64
	supplies []supply
}

type supply struct {
	demands []int   // those it may serve
	given   []int64 // to each of them
}

// New returns a plan in which none of the demands is served.
func New(demands []int64) *Plan { return &Plan{unmet: slices.Clone(demands)} }

// Clone returns a plan that can grow apart from p.
func (p *Plan) Clone() *Plan {
	clone := &Plan{unmet: slices.Clone(p.unmet), supplies: slices.Clone(p.supplies)}
	for i := range clone.supplies {
		clone.supplies[i].given = slices.Clone(clone.supplies[i].given)
	}
	return clone
}

// Unmet returns the number of units that are still missing.
func (p *Plan) Unmet() (units int64) {
	for _, missing := range p.unmet {
		units += missing
	}
	return units
}

// Add supplies units that may serve the listed demands, and returns how many
// of them are of use.
func (p *Plan) Add(units int64, demands []int) (used int64) {
	given := make([]int64, len(demands))
	p.supplies = append(p.supplies, supply{demands, given})
	for slot, demand := range demands {
		given[slot] = min(units-used, p.unmet[demand])
		p.unmet[demand] -= given[slot]
		used += given[slot]
	}
	// What is left helps only by freeing units of other supplies.
	for used < units && p.Unmet() > 0 {
		placed := p.place(len(p.supplies)-1, units-used)
		if placed == 0 {
			break
		}
		used += placed
	}
	return used
}

// hop gives units of a supply to the demand in one of its slots. Unless it is
// the first hop, the supply takes them from its slot "freed".
type hop struct{ supply, slot, freed, previous int }

// place finds a shortest chain of hops to an unmet demand and moves units along it.
func (p *Plan) place(from int, units int64) int64 {
	reached := make([]bool, len(p.unmet))
	var hops []hop
	extend := func(s, freed, previous int) {
		for slot, demand := range p.supplies[s].demands {
			if !reached[demand] {
				reached[demand] = true
				hops = append(hops, hop{s, slot, freed, previous})
			}
		}
	}
	extend(from, -1, -1)
	for i := 0; i < len(hops); i++ {
		demand := p.supplies[hops[i].supply].demands[hops[i].slot]
		if p.unmet[demand] > 0 {
			moved := p.move(hops, i, min(units, p.unmet[demand]))
			p.unmet[demand] -= moved
			return moved
		}
		for s, other := range p.supplies {
			if slot := slices.Index(other.demands, demand); slot >= 0 && other.given[slot] > 0 {
				extend(s, slot, i)
			}
		}
	}
	return 0
}

func (p *Plan) move(hops []hop, last int, units int64) int64 {
	for h := hops[last]; h.previous >= 0; h = hops[h.previous] {
		units = min(units, p.supplies[h.supply].given[h.freed])
	}
	for i := last; i >= 0; i = hops[i].previous {
		given := p.supplies[hops[i].supply].given
		given[hops[i].slot] += units
		if hops[i].freed >= 0 {
			given[hops[i].freed] -= units
		}
	}
	return units
}

// Given returns what the nth supply gives to each of the demands that it was added with.
func (p *Plan) Given(nth int) []int64 { return p.supplies[nth].given }
