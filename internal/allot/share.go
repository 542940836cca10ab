package allot

import "math/bits"

// Share divides an amount of minor units in proportion to some weights, so that the parts sum to it exactly. Each part
// is within one unit of its exact share. If all weights are zero, the parts are equal. Nothing may be negative.
func Share(amount int64, weights []int64) []int64 {
	var all, before, given uint64
	for _, weight := range weights {
		all += uint64(weight)
	}
	even := all == 0
	if even {
		all = uint64(len(weights))
	}
	parts := make([]int64, len(weights))
	for i, weight := range weights {
		before += uint64(weight)
		if even {
			before++
		}
		high, low := bits.Mul64(uint64(amount), before)
		upTo, _ := bits.Div64(high, low, all)
		parts[i], given = int64(upTo-given), upTo
	}
	return parts
}
