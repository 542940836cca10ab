package tally

import "slices"

// plainNeed returns the units that the goals need of a plain offer: one line, which can only fill the one need
// of a way, for a goal that nothing was bought for. Most offers are plain, and their goods need no sharing out.
func (t *Tally) plainNeed(offer Purchase) (units int64, isPlain bool) {
	if len(offer.Lines) != 1 || len(offer.Lines[0].Needs) != 1 || offer.Lines[0].Units <= 0 {
		return 0, false
	}
	need := t.goals.Needs[offer.Lines[0].Needs[0]]
	way := t.goals.way(need.WayAt)
	if way.Together || len(way.Needs) > 1 || !need.Amount.IsZero() || need.Units <= 0 {
		return 0, false
	}
	return need.Units, !t.isBegun(need.Goal)
}

// isBegun reports whether any purchase has goods that a goal could use.
func (t *Tally) isBegun(goal int) bool {
	isGoals := func(need int) bool { return t.goals.Needs[need].Goal == goal }
	for _, purchase := range t.purchases {
		for _, line := range purchase.Lines {
			if slices.ContainsFunc(line.Needs, isGoals) {
				return true
			}
		}
	}
	return false
}
