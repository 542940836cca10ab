package landed

import "math"

// order is an Order with its lines and tariffs.
type order struct {
	Order
	lines   []int
	tariffs []tariff
	// siblings are the orders of its seller, itself among them.
	siblings []int
	// topsUp says that spare lots may take it to a threshold.
	topsUp bool
}

// tariff is the fee for goods that cost at least a threshold.
type tariff struct {
	// threshold is in the seller's minor units.
	threshold int64
	// fee and least are in the buyer's.
	fee, least float64
}

// landed returns what the buyer pays for goods.
func (o *order) landed(goods Total) int64 {
	switch {
	case goods.Own < o.MinTotal:
		return Unaffordable
	case o.FreeOver > 0 && goods.Own >= o.FreeOver:
		return goods.Due
	}
	return min(goods.Due+o.Fee, Unaffordable)
}

// leastDue returns the least that the buyer pays for goods that come to some amount of the seller's. Rounding can move
// each line by half a minor unit of either currency.
func (o *order) leastDue(own int64) float64 {
	if o.Rate == 0 {
		return float64(own)
	}
	return max(float64(float64(own)*o.Rate)-float64(float64(len(o.lines))*(1+o.Rate))/2, 0)
}

// findTariffs keeps those that goods up to some cost can reach.
func (o *order) findTariffs(dearest int64) {
	add := func(fee, threshold int64) {
		if threshold <= dearest {
			o.tariffs = append(o.tariffs, tariff{threshold, float64(fee), o.leastDue(threshold)})
		}
	}
	waived := o.Fee > 0 && o.FreeOver > 0
	if !waived || o.FreeOver > o.MinTotal {
		add(o.Fee, o.MinTotal)
	}
	if waived {
		add(0, max(o.FreeOver, o.MinTotal))
	}
}

// isFree reports whether placing the order costs nothing and rules nothing out.
func (o *order) isFree() bool {
	return len(o.siblings) == 1 && len(o.tariffs) == 1 && o.tariffs[0].fee == 0 && o.tariffs[0].threshold == 0
}

// estimate returns what goods cost once landed, if spare lots came in any size. Where there can be none, a shortfall
// counts several times over, which steers local search to the threshold.
func (o *order) estimate(goods float64) float64 {
	const shortfallWeight = 4
	least := math.Inf(1)
	for i, t := range o.tariffs {
		short := t.least - goods
		switch {
		case short <= tolerance:
			least = min(least, t.fee+goods)
		case o.topsUp:
			least = min(least, t.fee+t.least)
		case i == 0:
			least = min(least, t.fee+t.least+float64(shortfallWeight*short))
		}
	}
	return least
}
