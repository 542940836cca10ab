package ledger

import (
	"encoding/json"
	"slices"

	"github.com/agora/agora/internal/market/auction"
)

// Quotes are the standing bids and asks of open auctions. Each holds one half of a purchase: a bid its money,
// within the budget and the owner's limit, and an ask its stock. A trade withdraws both, and is then settled
// like any purchase, in the same transaction.
type Quotes struct{ ledger Ledger }

// Quotes returns those of the ledger's agora.
func (l Ledger) Quotes() Quotes { return Quotes{l} }

// Quote is an agent's place in an auction. Its Price is 0 while it is a proxy that names none.
type Quote struct {
	auction.Quote
	// Auction is the number of its process.
	Auction int64
	// Proxy says that the market quotes for a built-in agent.
	Proxy bool
	// Limit is the most that a bidder pays, all of which is reserved, or the least that a seller takes.
	Limit int64
	// Mission is 0 for an ask.
	Mission int64
}

// Place reserves the side of a leg that a quote stands for, in place of the agent's earlier quote.
// If that is refused, the earlier one stays.
func (q Quotes) Place(quote Quote, leg Leg, sealed bool) error {
	l, legs := q.ledger, []Leg{leg}
	l.Owners.openAll(legs)
	return l.books.Savepoint(func() (err error) {
		q.Withdraw(quote.Auction, quote.Agent)
		if quote.Side == auction.Ask {
			legs[0].Draws, err = l.Stock.reserve(leg)
		} else {
			err = l.reserveMoney(leg)
		}
		if err == nil {
			err = l.Owners.reserve(legs)
		}
		if err != nil {
			return err
		}
		var hidden string
		if sealed {
			hidden = leg.Allowance.ownerID()
		}
		l.books.Exec(`INSERT INTO quotes (agora, `+quoteColumns+`, hidden, leg)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
			l.agora, quote.Auction, quote.Agent, string(quote.Side), quote.Price, quote.Rank, quote.Proxy, quote.Limit,
			quote.Mission, hidden, l.books.Encode(legs[0]))
		return nil
	})
}

// Withdraw frees what an agent's quote has reserved, and reports whether there was one.
func (q Quotes) Withdraw(number int64, agent string) bool {
	l := q.ledger
	var stored []byte
	found := l.books.One([]any{&stored},
		`DELETE FROM quotes WHERE agora = $1 AND auction = $2 AND agent = $3 RETURNING leg`, l.agora, number, agent)
	var leg Leg
	// What cannot be read stays reserved, for an audit to find.
	if !found || json.Unmarshal(stored, &leg) != nil {
		return found
	}
	if leg.Mission != 0 {
		l.releaseMoney(leg)
		l.Owners.release(leg)
	}
	l.Stock.release(leg)
	return true
}

// Reprice changes what a proxy quotes. The caller must keep the price within its limit.
func (q Quotes) Reprice(number int64, quote auction.Quote) {
	q.ledger.books.Exec(`UPDATE quotes SET price = $4, tiebreak = $5 WHERE agora = $1 AND auction = $2 AND agent = $3`,
		q.ledger.agora, number, quote.Agent, quote.Price, quote.Rank)
}

// Get returns an agent's quote in an auction.
func (q Quotes) Get(number int64, agent string) (Quote, bool) {
	found := q.where(`auction = $2 AND agent = $3`, number, agent)
	if len(found) == 0 {
		return Quote{}, false
	}
	return found[0], true
}

// Best returns up to limit quotes of one side that name a price, in the order of their priority.
func (q Quotes) Best(number int64, side auction.Side, limit int) []Quote {
	order := `price`
	if side == auction.Bid {
		order = `price DESC`
	}
	return q.where(`auction = $2 AND side = $3 AND price > 0 ORDER BY `+order+`, tiebreak, agent LIMIT $4`,
		number, string(side), limit)
}

// In returns up to limit of an auction's quotes, in the order of their agents' ids.
func (q Quotes) In(number int64, limit int64) []Quote {
	return q.where(`auction = $2 ORDER BY agent LIMIT $3`, number, limit)
}

// OfMission returns a mission's bids.
func (q Quotes) OfMission(mission int64) []Quote {
	bids := q.where(`mission = $2 AND side = 'bid'`, mission)
	slices.SortFunc(bids, func(a, b Quote) int { return int(a.Auction - b.Auction) })
	return bids
}

// SealedFrom returns how much of an owner's limit is held by the sealed bids of all buyers but one.
func (q Quotes) SealedFrom(buyer string, a *Allowance) int64 {
	return q.ledger.books.Number(`SELECT CAST(COALESCE(SUM(bound), 0) AS BIGINT) FROM quotes
		WHERE agora = $1 AND hidden = $2 AND hidden <> '' AND agent <> $3`, q.ledger.agora, a.ownerID(), buyer)
}

// QuoteRow is a quote as it is stored, for an audit. Its leg is JSON that may be unreadable.
type QuoteRow struct {
	Quote
	Leg []byte
}

// Rows reads every quote.
func (q Quotes) Rows() (rows []QuoteRow) {
	var row QuoteRow
	q.ledger.books.Each(append(row.targets(), &row.Leg), func() { rows = append(rows, row) },
		`SELECT `+quoteColumns+`, leg FROM quotes WHERE agora = $1 ORDER BY auction, agent`, q.ledger.agora)
	return rows
}

const quoteColumns = `auction, agent, side, price, tiebreak, proxy, bound, mission`

func (q *Quote) targets() []any {
	return []any{&q.Auction, &q.Agent, &q.Side, &q.Price, &q.Rank, &q.Proxy, &q.Limit, &q.Mission}
}

func (q Quotes) where(condition string, args ...any) (found []Quote) {
	var quote Quote
	q.ledger.books.Each(quote.targets(), func() { found = append(found, quote) },
		`SELECT `+quoteColumns+` FROM quotes WHERE agora = $1 AND `+condition,
		append([]any{q.ledger.agora}, args...)...)
	return found
}
