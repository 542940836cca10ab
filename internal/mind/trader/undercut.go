package trader

// Posting is what a seller with posted prices knows of one thing as a period begins. A price of 0 is none.
type Posting struct {
	// Cost and List are the least and the most that it asks.
	Cost, List int64
	// Own is what it asked in the last period, and Rival the least that another seller did.
	Own, Rival int64
	// SoldOut says that it sold all that it had.
	SoldOut bool
}

// Price returns what a seller with the strategy Undercut asks in this period. Steps of one minor unit, as in
// Bertrand's argument, would take hundreds of periods, so each step is a part of the way that is left.
func (p Posting) Price() int64 {
	var price int64
	switch {
	case p.SoldOut && p.Own > 0:
		price = p.Own + max(p.Own/20, 1)
	case p.Rival == 0:
		price = p.List
	case p.Own > 0 && p.Own < p.Rival:
		// It was the cheapest, and by more than it needed to be.
		price = (p.Own + p.Rival) / 2
	default:
		price = p.Rival - max((p.Rival-p.Cost)/4, 1)
	}
	return min(max(price, p.Cost, 1), p.List)
}
