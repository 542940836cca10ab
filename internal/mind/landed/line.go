package landed

import "slices"

// fewLots is the number of lots up to which a line's lowest price is found by trying each. Beyond it, the rounding of
// a total is not looked for as a saving.
const fewLots = 32

// line is a Line with what the search has worked out about it.
type line struct {
	Line
	// useful is the most lots that needs can take, and takers the number of those needs.
	useful int64
	takers int
	// capped says that one of them has a ceiling.
	capped bool
	// rate is the least that a piece costs.
	rate  float64
	costs map[int64]Total
}

func divideUp(a, b int64) int64 { return (a + b - 1) / b }

func (t Total) plus(more Total) Total {
	return Total{min(t.Due+more.Due, Unaffordable), min(t.Own+more.Own, Unaffordable)}
}

func (t Total) minus(less Total) Total { return Total{t.Due - less.Due, t.Own - less.Own} }

func (l *line) cost(lots int64) Total {
	if lots == 0 || l.Owned {
		return Total{}
	}
	cost, known := l.costs[lots]
	if !known {
		cost = Total{}.plus(l.Cost(lots))
		l.costs[lots] = cost
	}
	return cost
}

// atLeast returns the cheapest purchase that holds a number of lots.
func (l *line) atLeast(lots int64) (bought int64, cost Total) {
	if lots == 0 {
		return 0, Total{}
	}
	bought = max(lots, l.MinLots)
	cost = l.cost(bought)
	if l.NoSpares {
		return bought, cost
	}
	for _, more := range l.Breaks {
		if more > bought && more <= l.MaxLots && l.cost(more).Due < cost.Due {
			bought, cost = more, l.cost(more)
		}
	}
	return bought, cost
}

// price returns what the buyer pays for atLeast.
func (l *line) price(lots int64) float64 {
	_, cost := l.atLeast(lots)
	return float64(cost.Due)
}

// ends returns the numbers of lots, up to most, at which a price ends. The lowest price of a lot and the highest total
// are among them.
func (l *line) ends(most int64) []int64 {
	ends := []int64{most}
	for _, from := range l.Breaks {
		if from > 1 && from <= most {
			ends = append(ends, from-1)
		}
	}
	return ends
}

func (l *line) lowestRate() float64 {
	counts := l.ends(l.useful)
	if l.useful <= fewLots {
		for lots := range l.useful - 1 {
			counts = append(counts, lots+1)
		}
	}
	rates := make([]float64, len(counts))
	for i, lots := range counts {
		rates[i] = l.price(lots) / float64(lots) / float64(l.Pieces)
	}
	return slices.Min(rates)
}

// dearest returns the most that can be spent on the line, in the seller's minor units.
func (l *line) dearest() (cost int64) {
	most := l.MaxLots
	if l.NoSpares {
		most = max(l.useful, l.MinLots)
	}
	for _, lots := range l.ends(most) {
		cost = max(cost, l.cost(max(lots, l.MinLots)).Own)
	}
	return cost
}
