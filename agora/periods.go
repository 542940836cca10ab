package agora

import "time"

// Periods repeat a market. Each renews the buyers' missions and the sellers' stock.
type Periods struct {
	Count int
	// Length is in market time.
	Length time.Duration
}

// ActionPeriod is the market's word to remote agents that a period has begun.
const ActionPeriod Action = "PERIOD"

// Period is the one that a repeated market is in.
type Period struct {
	// Number counts from 1 to Count.
	Number int       `json:"number"`
	Count  int       `json:"count"`
	Begins time.Time `json:"begins"`
	Ends   time.Time `json:"ends"`
	// LastPrices are those of the period before, by goods and then cheapest first. MorePrices counts those left out.
	LastPrices []PublicPrice `json:"lastPrices,omitempty"`
	MorePrices int           `json:"morePrices,omitempty"`
}

// PublicPrice is what one seller asked and got for one thing in a period. Its amounts are for one
// unit without shipping, in the agora's currency, and may have more decimals than that.
type PublicPrice struct {
	Seller  string `json:"seller"`
	Item    string `json:"item"`
	Variant string `json:"variant,omitempty"`
	Size    string `json:"size,omitempty"`
	// Asked is the lowest price in its offers before any haggling, or nil if it made none.
	Asked *Money `json:"asked,omitempty"`
	// Sold counts units, and Paid is their mean price.
	Sold int64  `json:"sold"`
	Paid *Money `json:"paid,omitempty"`
}

// Goods returns one unit of what the price is for.
func (p PublicPrice) Goods() Item {
	return Item{Item: p.Item, Variant: p.Variant, Size: p.Size, Quantity: 1}
}
