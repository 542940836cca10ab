package tally

import (
	"iter"
	"slices"
	"sort"

	"github.com/agora/agora/internal/allot"
)

// Serves reports whether any part of an offer would bring an open goal closer.
func (t *Tally) Serves(offer Purchase) bool {
	if _, isPlain := t.plainNeed(offer); isPlain {
		return true
	}
	h := t.holdings(&t.work, offer)
	first := len(h.units) - len(offer.Lines)
	// Goods for a goal that nothing was bought for need no sharing out.
	for _, line := range offer.Lines {
		for _, need := range line.Needs {
			at := h.Needs[need].WayAt
			if !h.way(at).Together && slices.Min(h.linesOf(at.Goal)) >= first {
				return true
			}
		}
	}
	before := slices.Clone(h.units)
	clear(before[first:])
	goals := h.linkedTo()
	met, _ := h.most(goals, before, unfiltered)
	if len(met) == len(goals) {
		return false
	}
	for range h.advanced(goals, met, before, func(int) bool { return true }) {
		return true
	}
	after, _ := h.most(goals, h.units, unfiltered)
	return len(after) > len(met)
}

// advanced yields the ways that lack less with all units than with those before, which meet some claims. A met goal
// takes part too if it has an open rival that counts: met in another way, it frees goods for that rival.
func (h *holdings) advanced(goals []int, met []claim, before []int64, counts func(open int) bool) iter.Seq[WayAt] {
	isMet := make([]bool, len(h.Ways))
	for _, c := range met {
		isMet[c.Goal] = true
	}
	reached := h.reached(met, before)
	return func(yield func(WayAt) bool) {
		for _, rivals := range h.rivals(goals, before) {
			wanted := slices.ContainsFunc(rivals, func(goal int) bool { return !isMet[goal] && counts(goal) })
			for _, goal := range rivals {
				for w, way := range h.Ways[goal] {
					at := WayAt{goal, w}
					candidate := !way.Together && (wanted || !isMet[goal]) && anyOf(h.from[way.Needs[0]], reached)
					if candidate && h.gains(at, met, before) && !yield(at) {
						return
					}
				}
			}
		}
	}
}

func anyOf(lines []int, marked []bool) bool {
	return slices.ContainsFunc(lines, func(line int) bool { return marked[line] })
}

// rivals groups the goals that could use the same of the given units.
func (h *holdings) rivals(goals []int, units []int64) [][]int {
	groups := allot.Groups(len(goals), func(i int) []int {
		return slices.DeleteFunc(h.linesOf(goals[i]), func(line int) bool { return units[line] == 0 })
	})
	for _, group := range groups {
		for i, member := range group {
			group[i] = goals[member]
		}
	}
	return groups
}

// reached marks the lines that have grown, and those that a claim could give up for them. No other can help a way.
func (h *holdings) reached(met []claim, before []int64) []bool {
	marked := make([]bool, len(before))
	for line, units := range before {
		marked[line] = units < h.units[line]
	}
	for grew := true; grew; {
		grew = false
		for _, c := range met {
			for _, demand := range c.demands {
				if !anyOf(demand.From, marked) {
					continue
				}
				for _, line := range demand.From {
					grew = grew || !marked[line]
					marked[line] = true
				}
			}
		}
	}
	return marked
}

// gains reports whether a way gets more of all units than of those before, while the other goals keep their claims.
func (h *holdings) gains(at WayAt, met []claim, before []int64) bool {
	claims := slices.DeleteFunc(slices.Clone(met), func(c claim) bool { return c.Goal == at.Goal })
	claims = append(claims, h.claimOn(at, anyLine))
	return draw(allot.New(h.units), claims...) > draw(allot.New(before), claims...)
}

// Excess returns a line of an offer that the goals could do without, or with fewer units. spare holds, for each line,
// the least surplus that is too much.
func (t *Tally) Excess(offer Purchase, spare []int64) (line int, found bool) {
	if needed, isPlain := t.plainNeed(offer); isPlain && spare[0] > 0 {
		return 0, offer.Lines[0].Units-spare[0] >= needed
	}
	return t.usage(offer).excess(offer, spare)
}

func (u usage) excess(offer Purchase, spare []int64) (line int, found bool) {
	// Lines that meet no goal yet must each advance a goal of their own, or the same way.
	goals := allot.New(slices.Repeat([]int64{1}, len(u.Ways)))
	var taken []WayAt
	for i, line := range offer.Lines {
		meets, ways := u.above(i, max(line.Units-spare[i], 0)*u.portions[u.first+i])
		if meets || slices.ContainsFunc(ways, func(at WayAt) bool { return slices.Contains(taken, at) }) {
			continue
		}
		var advanced []int
		for _, at := range ways {
			advanced = append(advanced, at.Goal)
		}
		slices.Sort(advanced)
		if goals.Add(1, slices.Compact(advanced)) == 0 {
			return i, true
		}
		taken = append(taken, ways...)
	}
	return 0, false
}

// Needed returns how many units of an offer's line are of use, given its other lines.
func (t *Tally) Needed(offer Purchase, line int) int64 {
	if needed, isPlain := t.plainNeed(offer); isPlain {
		return min(needed, offer.Lines[0].Units)
	}
	return t.usage(offer).needed(offer, line)
}

func (u usage) needed(offer Purchase, line int) int64 {
	return int64(sort.Search(int(offer.Lines[line].Units), func(units int) bool {
		meets, ways := u.above(line, int64(units)*u.portions[u.first+line])
		return !meets && len(ways) == 0
	}))
}

// usage tells what the lines of an offer are good for.
type usage struct {
	*holdings
	goals []int
	// met counts the goals that are met with the whole offer, and first is its first line.
	met, first int
}

func (t *Tally) usage(offer Purchase) usage {
	h := t.holdings(&t.work, offer)
	goals := h.linkedTo()
	met, _ := h.most(goals, h.units, unfiltered)
	return usage{h, goals, len(met), len(h.units) - len(offer.Lines)}
}

// above tells what a line's portions beyond some number do: meet another goal, or else advance some ways.
func (u usage) above(line int, units int64) (meets bool, ways []WayAt) {
	before := slices.Clone(u.units)
	before[u.first+line] = units
	met, _ := u.most(u.goals, before, unfiltered)
	if len(met) < u.met || len(met) == len(u.goals) {
		return len(met) < u.met, nil
	}
	ways = slices.Collect(u.advanced(u.goals, met, before, u.comesInParts))
	ways = append(ways, u.completed(u.first+line, met, before)...)
	if len(ways) > 0 {
		return false, ways
	}
	// The most goals for now may leave out one that only this purchase can meet, while its rivals can be filled up later.
	bundles, _ := u.most(u.goals, before, func(at WayAt, _ int) bool { return u.way(at).Together })
	if len(bundles) == 0 {
		return false, nil
	}
	rest := u.besides(bundles, before)
	return rest.above(line, units-(u.units[u.first+line]-rest.units[u.first+line]))
}

// besides returns the usage of what is left for the other goals, once some claims are filled from the given units.
func (u usage) besides(claims []claim, units []int64) usage {
	plan, left := allot.New(units), *u.holdings
	draw(plan, claims...)
	left.units = slices.Clone(u.units)
	for line, uses := range usesOf(plan, claims, len(units)) {
		for _, taken := range uses {
			left.units[line] -= taken.units
		}
	}
	goals := slices.DeleteFunc(slices.Clone(u.goals), func(goal int) bool { return hasClaim(claims, goal) })
	met, _ := left.most(goals, left.units, unfiltered)
	return usage{&left, goals, len(met), u.first}
}

// completed returns the ways of open goals that a line completes on one purchase. That need not meet more goals yet,
// since the same goods may stand in for a rival that can get its own later.
func (u usage) completed(line int, met []claim, before []int64) (ways []WayAt) {
	bound := slices.DeleteFunc(slices.Clone(met), func(c claim) bool { return !u.way(c.WayAt).Together })
	for _, need := range u.fills[line] {
		at := u.Needs[need].WayAt
		if !u.way(at).Together || hasClaim(met, at.Goal) {
			continue
		}
		claims := append(slices.Clip(bound), u.claimOn(at, func(other int) bool { return other >= u.first }))
		if fit(u.units, claims) && !fit(before, claims) {
			ways = appendNew(ways, at)
		}
	}
	return ways
}

func fit(units []int64, claims []claim) bool {
	var wanted int64
	for _, c := range claims {
		wanted += c.wanted()
	}
	return draw(allot.New(units), claims...) == wanted
}

// comesInParts reports whether goods can bring a goal closer without meeting it.
func (g *Goals) comesInParts(goal int) bool {
	return slices.ContainsFunc(g.Ways[goal], func(way Way) bool {
		need := g.Needs[way.Needs[0]]
		return !way.Together && (need.Units > 1 || !need.Amount.IsZero())
	})
}
