package allot

import "slices"

// Demand is a number of units from any of some stocks, which are named by their positions.
type Demand struct {
	Units int64
	From  []int
}

// Option is demands that together meet a goal.
type Option []Demand

// Unmet stands in place of an option for a goal that is not met.
const Unmet = -1

// Most chooses an option for as many goals as the stocks can meet together. Goals that each take one unit, or equal
// portions of the same stocks, are matched. The others are an integer program, whose steps are taken off work. If that
// runs out, the choice still holds, but it is not known to be the largest, and exact is false.
func Most(stocks []int64, goals [][]Option, work *int) (chosen []int, exact bool) {
	chosen, exact = make([]int, len(goals)), true
	for _, members := range Groups(len(goals), func(goal int) []int { return stocksOf(goals[goal]) }) {
		rivals := make([][]Option, len(members))
		for i, goal := range members {
			rivals[i] = goals[goal]
		}
		options, proved := mostOfRivals(stocks, rivals, work)
		exact = exact && proved
		for i, goal := range members {
			chosen[goal] = options[i]
		}
	}
	return chosen, exact
}

func stocksOf(options []Option) (stocks []int) {
	for _, option := range options {
		for _, demand := range option {
			stocks = append(stocks, demand.From...)
		}
	}
	return stocks
}

func mostOfRivals(stocks []int64, goals [][]Option, work *int) (chosen []int, exact bool) {
	if len(goals) > 1 {
		if portions, ok := portionsOf(stocks, goals); ok {
			return match(portions, goals), true
		}
	}
	chosen = firstFit(stocks, goals)
	if len(goals) == 1 || !slices.Contains(chosen, Unmet) {
		return chosen, true
	}
	model := NewModel(stocks, goals, -1)
	for stock, drawn := range model.Drawn {
		if len(drawn) > 0 {
			model.AtMost(stocks[stock], drawn...)
		}
	}
	exact = model.Minimize(-countMet(chosen), work, func(values []int64) int64 {
		found := model.Chosen(values)
		if countMet(found) > countMet(chosen) && Fit(stocks, goals, found) {
			chosen = found
		}
		return -countMet(chosen)
	})
	return chosen, exact
}

func countMet(chosen []int) (count int64) {
	for _, option := range chosen {
		if option != Unmet {
			count++
		}
	}
	return count
}

// Fit reports whether the stocks are enough for the chosen options.
func Fit(stocks []int64, goals [][]Option, chosen []int) bool {
	plan := New(stocks)
	for goal, option := range chosen {
		if option != Unmet && !plan.draw(goals[goal][option]) {
			return false
		}
	}
	return true
}

// draw uses the plan the other way round, with stocks in place of demands. It reports whether there was enough.
func (p *Plan) draw(option Option) bool {
	for _, demand := range option {
		if p.Add(demand.Units, demand.From) < demand.Units {
			return false
		}
	}
	return true
}

// firstFit gives each goal in turn the first option for which enough is left.
func firstFit(stocks []int64, goals [][]Option) []int {
	plan, chosen := New(stocks), slices.Repeat([]int{Unmet}, len(goals))
	for goal, options := range goals {
		for i, option := range options {
			if attempt := plan.Clone(); attempt.draw(option) {
				plan, chosen[goal] = attempt, i
				break
			}
		}
	}
	return chosen
}
