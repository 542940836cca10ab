package agora

import "time"

// Periods repeat a market. Each renews the buyers' missions and the sellers' stock.
type Periods struct {
	Count int
	// Length is in market time.
	Length time.Duration
}
