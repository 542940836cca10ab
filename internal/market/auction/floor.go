package auction

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/agora/agora/internal/mind/trader"
)

// Floor is a double auction while its built-in traders quote. As with Gode and Sunder, the next to quote is drawn
// at random, and a trade cancels their standing quotes. Between two trades, a trader's best quote stands.
type Floor struct {
	Book Book
	// Arrivals counts the quotes so far, which gives each its place in time.
	Arrivals int64

	random  *rand.Rand
	traders map[string]*trader.Trader
	// active are those with a unit to trade, and learners all who learn, also once they have traded.
	active, learners []string
	isActive         map[string]bool
}

// NewFloor returns an empty floor. Its traders share the random source.
func NewFloor(random *rand.Rand, arrivals int64) *Floor {
	return &Floor{
		Arrivals: arrivals, random: random, traders: map[string]*trader.Trader{}, isActive: map[string]bool{},
	}
}

// Trader returns a built-in agent's trader for some terms, with no memory.
func (t Terms) Trader(strategy string, side Side, limit int64, random *rand.Rand) *trader.Trader {
	low, high := t.Bounds()
	if t.High == 0 && side == Ask {
		high = 2 * max(limit, low) // a seller that draws its ask needs an end to draw up to
	}
	return &trader.Trader{
		Strategy: trader.Strategy(strategy), Side: traderSide(side), Limit: limit,
		Range: trader.Range{Low: low, High: high}, Rand: random,
	}
}

func traderSide(s Side) trader.Side {
	if s == Ask {
		return trader.Sell
	}
	return trader.Buy
}

// Join lets a trader quote for one unit. One that has been here before keeps what it has learnt.
func (f *Floor) Join(agent string, t *trader.Trader) {
	if earlier := f.traders[agent]; earlier != nil {
		t.Memory = earlier.Memory
	} else if t.Learns() {
		f.learners = append(f.learners, agent)
	}
	if !f.isActive[agent] {
		f.active = append(f.active, agent)
	}
	f.traders[agent], f.isActive[agent] = t, true
}

// Leave withdraws an agent's quote. A built-in trader makes no more, but goes on learning.
func (f *Floor) Leave(agent string) {
	f.Book.Withdraw(agent)
	if f.isActive[agent] {
		f.active = slices.DeleteFunc(f.active, func(other string) bool { return other == agent })
		delete(f.isActive, agent)
	}
}

// Active returns the traders that have a unit to trade. The caller must not change the list.
func (f *Floor) Active() []string { return f.active }

// Draw returns one of the active traders, of whom there must be some.
func (f *Floor) Draw() string { return f.active[f.random.IntN(len(f.active))] }

// Quote returns a trader's next quote, or false if it has none. The caller must follow it with Rest or Traded.
func (f *Floor) Quote(agent string) (Quote, bool) {
	if !f.isActive[agent] {
		return Quote{}, false
	}
	t := f.traders[agent]
	price, quotes := t.Quote()
	f.Arrivals++
	q := Quote{Agent: agent, Side: Bid, Price: price, Rank: f.Arrivals}
	if t.Side == trader.Sell {
		q.Side = Ask
	}
	return q, quotes
}

// Rest is for a built-in trader's quote that has made no trade.
func (f *Floor) Rest(q Quote) {
	if standing, found := f.Book.Of(q.Agent); !found || q.Side.Beats(q.Price, standing.Price) {
		f.Book.Place(q)
	}
	f.Hear(q.Side, q.Price, false)
}

// Traded is for a trade at a standing quote of one side. Both parties must have left, or joined anew.
func (f *Floor) Traded(standing Side, price int64) {
	for _, agent := range f.active {
		// Any other strategy would only name its limit again.
		if strategy := f.traders[agent].Strategy; strategy == trader.ZIC || strategy == trader.ZIP {
			f.Book.Withdraw(agent)
		}
	}
	f.Hear(standing, price, true)
}

// Hear shows a quote to all who learn.
func (f *Floor) Hear(side Side, price int64, traded bool) {
	shout := trader.Shout{Side: traderSide(side), Price: price, Traded: traded}
	for _, agent := range f.learners {
		f.traders[agent].Observe(shout, f.isActive[agent])
	}
}

// Learnt adds the learners' memories to those of earlier times, and reports whether there are any learners.
func (f *Floor) Learnt(memories map[string]trader.Memory) bool {
	for _, agent := range f.learners {
		memories[agent] = f.traders[agent].Memory
	}
	return len(f.learners) > 0
}

// CanTrade reports whether there is a built-in trader, and the limits and the standing quotes leave room for a trade.
func (f *Floor) CanTrade() bool {
	highest, lowest := int64(0), int64(math.MaxInt64)
	if best, found := f.Book.Best(Bid); found {
		highest = best.Price
	}
	if best, found := f.Book.Best(Ask); found {
		lowest = best.Price
	}
	for _, agent := range f.active {
		if t := f.traders[agent]; t.Side == trader.Buy {
			highest = max(highest, min(t.Limit, t.Range.High))
		} else {
			lowest = min(lowest, max(t.Limit, t.Range.Low))
		}
	}
	return len(f.active) > 0 && highest >= lowest
}
