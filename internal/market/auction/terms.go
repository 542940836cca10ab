// Package auction holds the rules of each auction mechanism: which quotes it takes, who wins, and at what price.
// It is pure. Whether a bidder may buy and can pay is for the exchange and the ledger to say.
//
// Prices are in minor units, and for the whole lot.
package auction

import (
	"math"
	"time"

	"github.com/agora/agora/agora"
)

// DefaultMaxQuotes is how many quotes the built-in traders of a double auction may make, for each of them.
const DefaultMaxQuotes = 2000

// Terms are what is fixed when an auction opens. They are stored as JSON.
type Terms struct {
	ID   string            `json:"id"`
	Kind agora.AuctionKind `json:"kind"`
	// Seller and Buyer are names. A reverse auction has a Buyer, a double auction neither, and the others a Seller.
	Seller string     `json:"seller,omitempty"`
	Buyer  string     `json:"buyer,omitempty"`
	Lot    agora.Item `json:"lot"`
	// Low and High bound every quote, and are 0 where they were not stated.
	// The reserve is Low, or in a reverse auction High.
	Low       int64         `json:"low,omitempty"`
	High      int64         `json:"high,omitempty"`
	Increment int64         `json:"increment,omitempty"`
	Duration  time.Duration `json:"duration"`
	// Extension is the time that an English auction leaves to answer a bid.
	Extension time.Duration `json:"extension,omitempty"`
	// MaxQuotes is for each built-in trader of a double auction.
	MaxQuotes int64 `json:"maxQuotes,omitempty"`
}

// Bounds returns the lowest and the highest quote. Nothing is sold for nothing.
func (t Terms) Bounds() (low, high int64) {
	if t.High == 0 {
		return max(t.Low, 1), math.MaxInt64
	}
	return max(t.Low, 1), t.High
}

// Rivals returns the side whose quotes compete for the one lot. In a double auction, both do.
func (t Terms) Rivals() Side {
	if t.Kind == agora.Reverse {
		return Ask
	}
	return Bid
}

// CheckLot refuses a lot that a ware is not sold in.
func CheckLot(lot agora.Item, ware agora.Ware) error {
	if least := ware.Orderable(lot.Quantity); least != lot.Quantity {
		return agora.Errorf(agora.CodeInvalid, `%q cannot be sold %d at a time: the next "quantity" that can is %d`,
			ware.Name(), lot.Quantity, least)
	}
	return nil
}
