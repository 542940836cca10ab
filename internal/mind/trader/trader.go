// Package trader holds the strategies by which built-in agents name prices. It is pure: a trader has
// only its limit, its memory, the quotes that it is shown, and the random source that it is given.
// All amounts are in minor units.
package trader

import "math/rand/v2"

// Strategy is the value of an agent's "strategy".
type Strategy string

const (
	// Truthful quotes its limit. The empty strategy does the same.
	Truthful Strategy = "truthful"
	// ZIC is the budget-constrained zero-intelligence trader of Gode and Sunder (1993). It draws each quote
	// evenly from the prices at which it makes no loss.
	ZIC Strategy = "zic"
	// ZIP is the zero-intelligence-plus trader of Cliff (1997), which learns a profit margin.
	ZIP Strategy = "zip"
	// Undercut is for a seller with posted prices. In an auction it is truthful.
	Undercut Strategy = "undercut"
)

// Side says whether a trader bids or asks.
type Side bool

// The two sides.
const (
	Buy  Side = false
	Sell Side = true
)

// Range holds the lowest and the highest price that may be quoted.
type Range struct{ Low, High int64 }

// Trader quotes for one unit at a time.
type Trader struct {
	Strategy Strategy
	Side     Side
	// Limit is a buyer's value or a seller's cost, for its next unit, or for its last if it has none left.
	Limit int64
	Range Range
	// Rand may be shared by traders that are called in a fixed order.
	Rand *rand.Rand
	// Memory is what the caller stores between periods. Its zero value is that of a new trader.
	Memory Memory
}

// Shout is a quote as everyone hears it.
type Shout struct {
	Side Side
	// Price is that of the trade if there was one, and otherwise the quote.
	Price  int64
	Traded bool
}

// Quote returns the trader's price, or false if every price in the range would be a loss.
func (t *Trader) Quote() (int64, bool) {
	low, high := t.Range.Low, min(t.Limit, t.Range.High)
	if t.Side == Sell {
		low, high = max(t.Limit, t.Range.Low), t.Range.High
	}
	if low > high {
		return 0, false
	}
	switch t.Strategy {
	case ZIC:
		return low + t.Rand.Int64N(high-low+1), true
	case ZIP:
		return min(max(t.zipQuote(), low), high), true
	default:
		return min(max(t.Limit, low), high), true
	}
}

// Observe shows the trader a shout, also one of its own. It is active if it still has a unit to trade after that.
func (t *Trader) Observe(shout Shout, active bool) {
	if t.Learns() {
		t.zipObserve(shout, active)
	}
}

// Learns reports whether Observe does anything, and so whether the memory needs storing.
func (t *Trader) Learns() bool { return t.Strategy == ZIP }
