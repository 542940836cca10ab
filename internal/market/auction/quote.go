package auction

import "cmp"

// Side says whether a quote is to buy or to sell. It is stored.
type Side string

// The two sides.
const (
	Bid Side = "bid"
	Ask Side = "ask"
)

// Opposite returns the other side.
func (s Side) Opposite() Side {
	if s == Bid {
		return Ask
	}
	return Bid
}

// Beats reports whether one price is more attractive to the other side than another: a higher bid, or a lower ask.
func (s Side) Beats(price, other int64) bool {
	if s == Bid {
		return price > other
	}
	return price < other
}

// Quote is an agent's standing bid or ask. An agent has at most one in an auction.
type Quote struct {
	Agent string `json:"agent"`
	Side  Side   `json:"side"`
	Price int64  `json:"price"`
	// Rank settles a tie, lowest first. It is the order of arrival in a double auction, and otherwise a seeded draw.
	Rank int64 `json:"rank"`
}

// ByPriority orders the quotes of one side, best first.
func ByPriority(a, b Quote) int {
	byPrice := cmp.Compare(a.Price, b.Price)
	if a.Side == Bid {
		byPrice = -byPrice
	}
	return cmp.Or(byPrice, cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Agent, b.Agent))
}

// Crosses reports whether a quote and one of the other side can trade.
func (q Quote) Crosses(other Quote) bool { return !q.Side.Beats(other.Price, q.Price) }
