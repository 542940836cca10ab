package tally

import "slices"

// GoalsByPurchase returns, for each purchase, the goals that its goods count toward when they are shared out as Count
// does. A purchase that no goal draws on gets the goals that it suits.
func (t *Tally) GoalsByPurchase() [][]int {
	h, goals := t.holdings(new(countWork)), make([][]int, len(t.purchases))
	for _, group := range h.linked() {
		met := slices.DeleteFunc(h.share(group).claims, func(c claim) bool { return !c.whole })
		_, uses := h.giveOut(group, met)
		for line := range uses {
			for _, u := range uses[line] {
				goals[h.purchase[line]] = append(goals[h.purchase[line]], u.Goal)
			}
		}
	}
	for p, purchase := range t.purchases {
		goals[p] = inOrder(goals[p])
		if len(goals[p]) == 0 {
			goals[p] = t.Suits(purchase)
		}
	}
	return goals
}

// Suits returns the goals that an offer's goods could count toward, whether or not they are met already.
func (t *Tally) Suits(offer Purchase) (goals []int) {
	filled := map[int]bool{}
	for _, line := range offer.Lines {
		for _, need := range line.Needs {
			filled[need] = true
		}
	}
	for need := range filled {
		at := t.goals.Needs[need].WayAt
		way := t.goals.way(at)
		if !way.Together || !slices.ContainsFunc(way.Needs, func(other int) bool { return !filled[other] }) {
			goals = append(goals, at.Goal)
		}
	}
	return inOrder(goals)
}

func inOrder(goals []int) []int {
	slices.Sort(goals)
	return slices.Compact(goals)
}
