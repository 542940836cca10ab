package tally

import (
	"math/big"
	"slices"

	"github.com/agora/agora/internal/allot"
	"github.com/agora/agora/internal/measure"
)

// Amounts such as 2.5 kg are counted in portions. A portion is the largest measure that divides the amounts of some
// needs and the sizes of the lines that they share, so that packs of any size add up exactly, and goals can divide
// a pack. A line that fills no amount has one portion in each unit.

// portionBits keeps the sums of portions within an int64.
const portionBits = 58

// measureOut turns the amounts of needs, and the units of the lines that fill them, into portions.
func (h *holdings) measureOut(lines []Line) {
	h.portions = slices.Repeat([]int64{1}, len(lines))
	var amounts []int
	for need := range h.Needs {
		if !h.Needs[need].Amount.IsZero() {
			amounts = append(amounts, need)
		}
	}
	if len(amounts) == 0 {
		return
	}
	h.Goals = &Goals{Ways: h.Ways, Needs: slices.Clone(h.Needs), Ceilings: h.Ceilings}
	for _, group := range allot.Groups(len(amounts), func(i int) []int { return h.from[amounts[i]] }) {
		var needs, shared []int
		for _, i := range group {
			needs, shared = append(needs, amounts[i]), append(shared, h.from[amounts[i]]...)
		}
		slices.Sort(shared)
		h.measureGroup(needs, slices.Compact(shared), lines)
	}
}

func (h *holdings) measureGroup(needs, shared []int, lines []Line) {
	var measures []measure.Measure
	for _, line := range shared {
		measures = append(measures, lines[line].Size)
	}
	for _, need := range needs {
		measures = append(measures, h.Needs[need].Amount)
	}
	multiples, all := measure.Multiples(measures), new(big.Int)
	for i, multiple := range multiples {
		times := int64(1)
		if i < len(shared) {
			times = max(h.units[shared[i]], 1)
		}
		all.Add(all, new(big.Int).Mul(multiple, big.NewInt(times)))
	}
	// Too many portions are made larger. Sizes are then rounded down and amounts up, so no goal is met wrongly.
	coarser := uint(max(all.BitLen()-portionBits, 0))
	for i, line := range shared {
		each := multiples[i].Rsh(multiples[i], coarser).Int64()
		h.portions[line], h.units[line] = max(each, 1), h.units[line]*each
	}
	for i, need := range needs {
		below := multiples[len(shared)+i]
		h.Needs[need].Units = below.Rsh(below.Sub(below, big.NewInt(1)), coarser).Int64() + 1
	}
}

// sizesAmong returns how many portions there are in the units of some lines, the fewest first and each number once.
func (h *holdings) sizesAmong(lines []int) (sizes []int64) {
	for _, line := range lines {
		if !slices.Contains(sizes, h.portions[line]) {
			sizes = append(sizes, h.portions[line])
		}
	}
	slices.Sort(sizes)
	return sizes
}

// packing says in which order a need that counts units takes them, where an amount competes for packs of several sizes.
// A flow cannot weigh such a choice, so it is made beforehand: from the smallest size up, after skipping some.
type packing struct {
	units   []int64
	skipped int
}

// demands returns what a need asks of some lines, in portions.
func (h *holdings) demands(need Need, from []int, p packing) (demands []allot.Demand) {
	if !need.Amount.IsZero() || len(from) == 0 {
		return []allot.Demand{{Units: need.Units, From: from}}
	}
	sizes, missing := h.sizesAmong(from), need.Units
	if len(sizes) == 1 {
		return []allot.Demand{{Units: inPortions(missing, sizes[0]), From: from}}
	}
	for i := range sizes {
		size := sizes[(i+p.skipped)%len(sizes)]
		lines := slices.DeleteFunc(slices.Clone(from), func(line int) bool { return h.portions[line] != size })
		var there int64
		for _, line := range lines {
			there += p.units[line] / size
		}
		taken := min(missing, there)
		if i == len(sizes)-1 {
			taken = missing
		}
		missing -= taken
		demands = append(demands, allot.Demand{Units: inPortions(taken, size), From: lines})
	}
	return demands
}

// inPortions stops at more than there can be.
func inPortions(units, size int64) int64 { return min(units, 1<<portionBits/size+1) * size }

// packings returns how many packings are worth trying for a way, which is 1 unless it has to choose among sizes.
func (h *holdings) packings(at WayAt) int {
	most := 1
	for _, need := range h.way(at).Needs {
		if h.Needs[need].Amount.IsZero() {
			most = max(most, len(h.sizesAmong(h.from[need])))
		}
	}
	return most
}

// choosesSizes reports whether a goal's claims rest on a packing, and so may miss a better one.
func (h *holdings) choosesSizes(goal int) bool {
	for w := range h.Ways[goal] {
		if h.packings(WayAt{goal, w}) > 1 {
			return true
		}
	}
	return false
}

// priceFor returns what a line costs a way for each unit that the way counts, or each portion of its amount.
func (h *holdings) priceFor(at WayAt, line int) float64 {
	if h.Needs[h.way(at).Needs[0]].Amount.IsZero() {
		return h.unitPrice(line) * float64(h.portions[line])
	}
	return h.unitPrice(line)
}
