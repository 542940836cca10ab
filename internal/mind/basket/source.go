package basket

import (
	"time"

	"github.com/agora/agora/agora"
)

// Source is a place to get goods from, in lots.
type Source struct {
	// Lot is what one lot holds.
	Lot []agora.Item
	// Venue is shared by sources that can be bought on one receipt.
	Venue string
	Tags  []string
	// Lots returns how many lots there are at a time.
	Lots func(at time.Time) int64
	// Restocks are the times at which that grows.
	Restocks []time.Time
	// Price is for one lot, in minor units.
	Price int64
	// Curve, if set, takes the place of Price.
	Curve *Curve
	// Totals holds exact prices by number of lots. They override Price and Curve.
	Totals map[int64]int64
	// Owned goods cost nothing and need no purchase.
	Owned bool
	// Risk is a share of the price that stands for the chance that the goods do not come. Only Safer counts it.
	Risk float64
	Terms
}

// Curve is a price that is finer than a minor unit, or that depends on the quantity.
type Curve struct {
	// Total returns what a number of lots costs in minor units, and false if they cannot be had.
	Total func(lots int64) (int64, bool)
	// Least is the lowest price of one lot at any quantity, before rounding.
	Least float64
}

// Total returns what just that number of lots costs, which is above every budget if they cannot be had.
func (s *Source) Total(lots int64) int64 {
	if total, ok := s.Totals[lots]; ok {
		return total
	}
	switch {
	case s.Curve != nil:
		if total, ok := s.Curve.Total(lots); ok {
			return total
		}
	case s.Price == 0 || lots < impossible/s.Price:
		return lots * s.Price
	}
	return impossible
}

// rate returns the least that one unit costs. For a Curve, a total may lie half a minor unit below that.
func (s *Source) rate() float64 {
	perLot, rounding := float64(s.Price), 0.0
	if s.Curve != nil {
		perLot, rounding = s.Curve.Least, 0.5
	}
	// One lot at 0.012 and one at 0.014 both cost 0.01, so only the largest total counts as it was rounded.
	var most, units int64
	for lots, total := range s.Totals {
		perLot, most = min(perLot, (float64(total)+rounding)/float64(lots)), max(most, lots)
	}
	if most > 0 {
		perLot = min(perLot, float64(s.Totals[most])/float64(most))
	}
	for _, item := range s.Lot {
		units += item.Quantity
	}
	return perLot / float64(units)
}

// buy returns the cheapest purchase of at least a number of lots.
func (s supply) buy(lots int64) (bought, cost int64) {
	bought, cost = lots, s.Total(lots)
	for more, total := range s.Totals {
		if more > lots && more <= s.lots && (total < cost || total == cost && more < bought) {
			bought, cost = more, total
		}
	}
	return bought, cost
}
