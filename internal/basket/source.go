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
	// Totals holds exact prices by number of lots. They override Price.
	Totals map[int64]int64
	// Owned goods cost nothing and need no purchase.
	Owned bool
}

func (s *Source) rate() float64 {
	perLot, units := float64(s.Price), int64(0)
	for lots, total := range s.Totals {
		perLot = min(perLot, float64(total)/float64(lots))
	}
	for _, item := range s.Lot {
		units += item.Quantity
	}
	return perLot / float64(units)
}

// buy returns the cheapest purchase of at least a number of lots.
func (s supply) buy(lots int64) (bought, cost int64) {
	bought, cost = lots, impossible
	if total, ok := s.Totals[lots]; ok {
		cost = total
	} else if s.Price == 0 || lots < impossible/s.Price {
		cost = lots * s.Price
	}
	for more, total := range s.Totals {
		if more > lots && more <= s.lots && (total < cost || total == cost && more < bought) {
			bought, cost = more, total
		}
	}
	return bought, cost
}
