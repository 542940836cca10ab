package auction

import "slices"

// Book is the order book of a continuous double auction, with price-time priority. Its zero value is empty.
type Book struct {
	// bids and asks are in the order of their priority.
	bids, asks []Quote
	byAgent    map[string]Quote
}

// Trade is a possible sale.
type Trade struct {
	Bid, Ask Quote
	Price    int64
}

func (b *Book) side(s Side) *[]Quote {
	if s == Bid {
		return &b.bids
	}
	return &b.asks
}

// Place lets a quote stand in place of its agent's earlier one, whose priority is lost.
func (b *Book) Place(q Quote) {
	b.Withdraw(q.Agent)
	if b.byAgent == nil {
		b.byAgent = map[string]Quote{}
	}
	b.byAgent[q.Agent] = q
	side := b.side(q.Side)
	at, _ := slices.BinarySearchFunc(*side, q, ByPriority)
	*side = slices.Insert(*side, at, q)
}

// Withdraw removes an agent's quote, if it has one.
func (b *Book) Withdraw(agent string) {
	q, found := b.byAgent[agent]
	if !found {
		return
	}
	delete(b.byAgent, agent)
	side := b.side(q.Side)
	at, _ := slices.BinarySearchFunc(*side, q, ByPriority)
	*side = slices.Delete(*side, at, at+1)
}

// Of returns an agent's quote.
func (b *Book) Of(agent string) (Quote, bool) {
	q, found := b.byAgent[agent]
	return q, found
}

// Best returns the first quote of a side.
func (b *Book) Best(s Side) (Quote, bool) {
	if side := *b.side(s); len(side) > 0 {
		return side[0], true
	}
	return Quote{}, false
}

// Matches returns the trades that a new quote could make, each at the price of the earlier quote. The caller
// makes the first that the two parties are allowed, and withdraws both of its quotes.
func (b *Book) Matches(q Quote) (trades []Trade) {
	for _, standing := range *b.side(q.Side.Opposite()) {
		if !q.Crosses(standing) {
			break
		}
		trade := Trade{Bid: q, Ask: standing, Price: standing.Price}
		if q.Side == Ask {
			trade.Bid, trade.Ask = standing, q
		}
		trades = append(trades, trade)
	}
	return trades
}
