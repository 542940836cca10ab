package trader

import "math"

// Memory is what a ZIP trader was born with and has learnt. It is stored as JSON.
type Memory struct {
	// Margin is the profit that it asks for, as a part of its limit. It is never negative.
	Margin float64 `json:"margin"`
	// Rate is the part of the way to a target that one step goes. It is zero until the trader is first used.
	Rate float64 `json:"rate"`
	// Momentum is the weight of the last change of price, which is Change, in the next.
	Momentum float64 `json:"momentum"`
	Change   float64 `json:"change"`
}

// A target lies beyond the price heard by a random part of that price, up to relativeStep, and by a
// random amount. Cliff's amount is up to 5 cents at prices near 2.00. Here it is that share of any price.
const (
	relativeStep = 0.05
	absoluteStep = 0.025
)

// Every product below that is added to something is converted first. Some processors would
// otherwise fuse the two operations and round otherwise, and a run must repeat on all of them.

func (t *Trader) between(low, high float64) float64 {
	return low + float64((high-low)*t.Rand.Float64())
}

// zipPrice draws the trader's parameters at its first use, from the ranges that Cliff gives.
func (t *Trader) zipPrice() float64 {
	if t.Memory.Rate == 0 {
		t.Memory = Memory{Margin: t.between(0.05, 0.35), Rate: t.between(0.1, 0.5), Momentum: t.between(0, 0.1)}
	}
	return float64(t.Limit) + float64(t.gain()*t.Memory.Margin)
}

// gain is the change of price that a margin of 1 stands for. A limit of 0 counts as 1, so that it can have a margin.
func (t *Trader) gain() float64 {
	if t.Side == Sell {
		return float64(max(t.Limit, 1))
	}
	return -float64(max(t.Limit, 1))
}

func (t *Trader) zipQuote() int64 {
	return int64(math.Round(min(max(t.zipPrice(), float64(t.Range.Low)), float64(t.Range.High))))
}

// zipObserve raises the margin if the trader could have had the trade at a better price than its own. It lowers
// it if the trader still wants to trade, and was passed over by the other side or outdone by a rival.
func (t *Trader) zipObserve(shout Shout, active bool) {
	// room is by how much the price heard is better for this trader than its own.
	room := shout.Price - t.zipQuote()
	greedier := 1.0
	if t.Side == Buy {
		room, greedier = -room, -1
	}
	passedOver := shout.Traded && shout.Side != t.Side
	outdone := !shout.Traded && shout.Side == t.Side
	switch {
	case shout.Traded && room >= 0:
		t.zipMove(shout.Price, greedier)
	case active && room <= 0 && (passedOver || outdone):
		t.zipMove(shout.Price, -greedier)
	}
}

// zipMove takes a step of the Widrow-Hoff rule, with momentum, toward a little above (1) or below (-1) a price.
func (t *Trader) zipMove(heard int64, direction float64) {
	q, m := float64(heard), &t.Memory
	beyond := t.between(0, float64(relativeStep*q)) + t.between(0, max(absoluteStep*q, 1))
	price := t.zipPrice()
	step := m.Rate * (q + float64(direction*beyond) - price)
	m.Change = float64(m.Momentum*m.Change) + float64((1-m.Momentum)*step)
	next := min(max(price+m.Change, float64(t.Range.Low)), float64(t.Range.High))
	m.Margin = max((next-float64(t.Limit))/t.gain(), 0)
}
