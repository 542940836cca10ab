package auction

import "github.com/agora/agora/agora"

// ClearingPrice returns what the first of some rival quotes trades at when an auction of one lot closes.
// They must be in the order of ByPriority, and there must be at least one.
func (t Terms) ClearingPrice(ranked []Quote) int64 {
	switch reserve, _ := t.Bounds(); {
	case t.Kind != agora.SecondPrice:
		return ranked[0].Price
	case len(ranked) == 1:
		return reserve
	}
	return ranked[1].Price
}
