package exchange

import (
	"math/rand/v2"
	"strconv"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// auctioneer is one auction within a turn. Whoever has loaded it saves it, once, after all changes.
type auctioneer struct {
	*Turn
	state process.Auction
}

func (a *auctioneer) save() { a.processes.save(a.state) }

func (a *auctioneer) quotes() ledger.Quotes { return a.Ledger.Quotes() }

func (a *auctioneer) money(minor int64) agora.Money { return a.Rules.Currency.FromMinor(minor) }

// note applies an event, and returns the effects. Only a timer has any.
func (a *auctioneer) note(event process.Event) []process.Effect {
	state, effects, _ := a.state.Step(event, process.Moment{Now: a.Now, Wall: a.Wall}) // it takes all that are sent
	a.state = state.(process.Auction)
	return effects
}

func (a *auctioneer) step(event process.Event) (err error) {
	for _, effect := range a.note(event) {
		switch effect.(type) {
		case process.RunTraders:
			err = a.runTraders(nil)
		case process.RemindParties:
			err = a.remind()
		case process.Award:
			err = a.award()
		case process.ReleaseQuotes:
			err = a.release()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *auctioneer) isDue() bool {
	h := a.state.Header()
	return h.Open && !h.Wake.After(a.Now)
}

// draw depends on the seed, the auction and its period, and never on timing.
func (a *auctioneer) draw(purpose, subject string) uint64 {
	return a.Order.draw(purpose, a.state.Header().ID, subject)
}

func (a *auctioneer) random(subject string) *rand.Rand {
	return rand.New(rand.NewPCG(a.draw("quotes", subject), a.draw("stream", strconv.Itoa(a.state.Period))))
}

// newQuote gives a quote its place among equal prices: by its arrival in a double auction, and otherwise by lot.
func (a *auctioneer) newQuote(agentID string, side auction.Side, price, limit int64, proxy bool) ledger.Quote {
	rank := a.state.Arrivals + 1
	if a.state.Terms.Kind != agora.Double {
		rank = int64(a.draw("tie", agentID) >> 1)
	}
	return ledger.Quote{
		Quote:   auction.Quote{Agent: agentID, Side: side, Price: price, Rank: rank},
		Auction: a.state.Number, Proxy: proxy, Limit: limit,
	}
}

// best returns the first quote of a side, whose price is 0 if there is none.
func (a *auctioneer) best(side auction.Side) ledger.Quote {
	if first := a.quotes().Best(a.state.Number, side, 1); len(first) > 0 {
		return first[0]
	}
	return ledger.Quote{}
}

// checkBounds refuses a price outside the reserve or the range.
func (a *auctioneer) checkBounds(price int64) error {
	switch low, high := a.state.Terms.Bounds(); {
	case price < low:
		return agora.Errorf(agora.CodeBadPrice, "total: %s is too low: the auction %s takes %s or more",
			a.money(price), a.state.Terms.ID, a.money(low))
	case price > high:
		return agora.Errorf(agora.CodeBadPrice, "total: %s is too high: the auction %s takes %s or less",
			a.money(price), a.state.Terms.ID, a.money(high))
	}
	return nil
}
