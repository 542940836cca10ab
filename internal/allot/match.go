package allot

import "slices"

// portionsOf returns how many goals each stock can meet, if that does not depend on which goals they are. It holds
// where every option is one demand, and the demands on a stock are all for one unit or all the same. The portions of
// larger demands are counted at the first of their stocks.
func portionsOf(stocks []int64, goals [][]Option) (portions []int64, ok bool) {
	portions = slices.Clone(stocks)
	first := make([]*Demand, len(stocks))
	for _, options := range goals {
		for _, option := range options {
			if len(option) != 1 || len(option[0].From) == 0 {
				return nil, false
			}
			demand, units := &option[0], int64(0)
			for _, stock := range demand.From {
				if other := first[stock]; other != nil && !interchangeable(*demand, *other) {
					return nil, false
				}
				first[stock] = demand
				units += stocks[stock]
			}
			if demand.Units > 1 {
				portions[demand.From[0]] = units / demand.Units
			}
		}
	}
	return portions, true
}

func interchangeable(a, b Demand) bool {
	return a.Units == b.Units && (a.Units == 1 || slices.Equal(a.From, b.From))
}

// match finds a largest matching of goals to portions, by augmenting paths.
func match(portions []int64, goals [][]Option) []int {
	plan := New(portions)
	var added []int
	places, optionAt := make([][]int, len(goals)), make([][]int, len(goals))
	// A goal that finds a free portion goes first, so that others are moved only where that meets more goals.
	var waiting []int
	for goal, options := range goals {
		places[goal], optionAt[goal] = placesOf(options)
		if slices.ContainsFunc(places[goal], func(place int) bool { return plan.unmet[place] > 0 }) {
			plan.Add(1, places[goal])
			added = append(added, goal)
		} else {
			waiting = append(waiting, goal)
		}
	}
	for _, goal := range waiting {
		plan.Add(1, places[goal])
	}
	chosen := slices.Repeat([]int{Unmet}, len(goals))
	for nth, goal := range append(added, waiting...) {
		if slot := slices.Index(plan.Given(nth), 1); slot >= 0 {
			chosen[goal] = optionAt[goal][slot]
		}
	}
	return chosen
}

// placesOf returns the stocks at which a goal can take a portion, and the option that each stands for.
func placesOf(options []Option) (places, optionAt []int) {
	for i, option := range options {
		from := option[0].From
		if option[0].Units > 1 {
			from = from[:1]
		}
		for _, stock := range from {
			if !slices.Contains(places, stock) {
				places, optionAt = append(places, stock), append(optionAt, i)
			}
		}
	}
	return places, optionAt
}
