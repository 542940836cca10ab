package exchange

import (
	"errors"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/reading"
)

// mostTried bounds the standing quotes with which one new quote, or one close, tries to make a trade.
const mostTried = 100

// draft returns a seller's offer of the lot at a price, checked and completed as if the seller had made it.
func (a *auctioneer) draft(c *engine.Conversation, seller *roster.Member, price int64) (agora.Offer, error) {
	written := agora.Offer{Items: []agora.Item{a.state.Terms.Lot}, Total: a.money(price), Final: true}
	offer, wares, err := a.Sellers.checkOffer(seller, written, needsOf(c), c.Mandate.Strict || a.Rules.Escrow != nil)
	detailed := a.Rules.Detailed || seller.Detailed() ||
		slices.ContainsFunc(reading.AllGoals(c.Mandate), agora.Goal.Detailed)
	if err == nil && detailed {
		offer.Currency = a.Rules.Currency.String()
		err = a.Sellers.applyTerms(&offer, wares, seller, true)
	}
	offer.ID, offer.AuctionID = a.offerName(), a.state.Terms.ID
	return offer, err
}

// sellerError is a refusal of a trade that is down to its seller.
type sellerError struct{ error }

func (f sellerError) Unwrap() error { return f.error }

// settle turns a buyer's bid and a seller's ask into a purchase, by the code of a BUY. It returns what the buyer
// is to hear, in reply to a message if that has an id. After a refusal both quotes still stand.
func (a *auctioneer) settle(c *engine.Conversation, sellerID string, price int64, cause string) (engine.Routed, error) {
	seller, err := a.Roster.ListedSeller(sellerID)
	if err != nil {
		return engine.Routed{}, sellerError{err}
	}
	offer, err := a.draft(c, seller, price)
	if err != nil {
		return engine.Routed{}, sellerError{err}
	}
	r := &request{Turn: a.Turn, buyer: a.withoutBid(c)}
	r.Message.ID = cause
	err = a.books.Savepoint(func() error {
		a.quotes().Withdraw(a.state.Number, agora.ID(c.Agent))
		a.quotes().Withdraw(a.state.Number, sellerID)
		a.Ledger.Offers.Add(&offer, c.Agent, c.Mission, a.Wall)
		return r.purchase(basket{offer})
	})
	if agora.CodeOf(err) == agora.CodeOutOfStock {
		err = sellerError{err}
	}
	if err == nil {
		a.state.Trades, a.state.Price, a.state.OfferID = a.state.Trades+1, price, offer.ID
		hasSold := func(id string) bool { return id == sellerID }
		a.state.Consulted = slices.DeleteFunc(slices.Clone(a.state.Consulted), hasSold)
	}
	return r.Routed, err
}

// bidderOf returns the conversation whose bid stands in the ledger.
func (a *auctioneer) bidderOf(bid ledger.Quote) (*engine.Conversation, error) {
	c := a.Conversations.Mission(bid.Agent, bid.Mission)
	if c == nil || !slices.ContainsFunc(c.Bids, a.isOwn) || a.Roster.ByID(bid.Agent) == nil {
		return nil, agora.Errorf(agora.CodeFinished, "the buyer is no longer on the agora")
	}
	return c, nil
}

// attempt is the outcome of trying to trade in a double auction.
type attempt struct {
	traded bool
	// gone are the agents whose quotes no longer stand, and renewed the proxies among them that have a next unit.
	gone    []string
	renewed []ledger.Quote
}

// trade settles two standing quotes of a double auction, and tells the buyer. It must not be the buyer whose
// step is under way.
func (a *auctioneer) trade(bid, ask ledger.Quote, price int64) (attempt, error) {
	c, err := a.bidderOf(bid)
	var sale engine.Routed
	if err == nil {
		sale, err = a.settle(c, ask.Agent, price, "")
	}
	if err != nil {
		return a.refuseTrade(bid, ask, err)
	}
	result := attempt{traded: true, gone: []string{bid.Agent, ask.Agent}, renewed: a.renewAsk(ask)}
	change := engine.AuctionChanged{AuctionID: a.state.Terms.ID, Messages: sale.Replies, Hold: sale.Hold}
	if bid.Proxy {
		// It has a next unit if one more bid is taken.
		if next, standing, err := a.placeProxyBid(afterSale(c, sale)); err == nil {
			result.renewed, change.Bid = append(result.renewed, next), standing
		}
	} else {
		text := "Your bid has traded at " + a.money(price).String() + "."
		change.Messages = append(change.Messages, a.notice(bid.Agent, true, text))
	}
	return result, Blame(c, func() error { return a.Conversations.Step(c, change) })
}

// afterSale returns a conversation with a purchase that it has yet to hear of. It must not be stepped.
func afterSale(c *engine.Conversation, sale engine.Routed) *engine.Conversation {
	after := *c
	if sale.Hold != nil {
		after.Holds = append(slices.Clip(c.Holds), *sale.Hold)
	} else {
		receipt := *sale.Replies[0].Receipt
		after.Receipts, after.Spent = append(slices.Clip(c.Receipts), receipt), c.Spent.Add(receipt.Total)
	}
	return &after
}

// renewAsk enters a built-in seller again after a sale, if it has another lot.
func (a *auctioneer) renewAsk(sold ledger.Quote) []ledger.Quote {
	seller, err := a.Roster.HostedSeller(sold.Agent)
	if err != nil || !sold.Proxy {
		return nil
	}
	next, err := a.placeProxyAsk(seller)
	if err != nil {
		return nil
	}
	return []ledger.Quote{next}
}

// refuseTrade lets both quotes stand if the buyer may only not deal with this seller, as for its tags or its
// reputation. Otherwise it withdraws the quote that is at fault.
func (a *auctioneer) refuseTrade(bid, ask ledger.Quote, cause error) (attempt, error) {
	culprit := bid
	switch _, isSellers := errors.AsType[sellerError](cause); {
	case agora.CodeOf(cause) == "":
		return attempt{}, cause
	case isSellers:
		culprit = ask
	case agora.CodeOf(cause) == agora.CodeOutsideMandate:
		return attempt{}, nil
	}
	a.quotes().Withdraw(a.state.Number, culprit.Agent)
	text := "Your quote is withdrawn, since its trade was refused (" + string(agora.CodeOf(cause)) + ")."
	return attempt{gone: []string{culprit.Agent}}, a.tell(culprit, text)
}

// crossing returns the standing quotes that a new one can trade with, best first.
func (a *auctioneer) crossing(quote ledger.Quote) []ledger.Quote {
	if best := a.best(quote.Side.Opposite()); best.Price == 0 || !quote.Crosses(best.Quote) {
		return nil
	}
	standing := a.quotes().Best(a.state.Number, quote.Side.Opposite(), mostTried)
	return slices.DeleteFunc(standing, func(other ledger.Quote) bool { return !quote.Crosses(other.Quote) })
}

// crossBid trades a new bid with the first standing ask that its buyer may take, within that buyer's own step.
func (a *auctioneer) crossBid(r *request, bid ledger.Quote) error {
	for _, ask := range a.crossing(bid) {
		sale, err := a.settle(r.buyer, ask.Agent, ask.Price, r.Message.ID)
		if _, isSellers := errors.AsType[sellerError](err); isSellers || err != nil && agora.CodeOf(err) == "" {
			_, err = a.refuseTrade(bid, ask, err)
			if err != nil {
				return err
			}
		} else if err == nil {
			r.Replies, r.Hold, r.Standing = sale.Replies, sale.Hold, nil
			a.renewAsk(ask)
			a.notifyProxies(&heard{auction.Ask, ask.Price, true})
			return nil
		}
	}
	a.notifyProxies(&heard{auction.Bid, bid.Price, false})
	return nil
}

// crossAsk trades a new ask with the first standing bid whose buyer may take it.
func (a *auctioneer) crossAsk(ask ledger.Quote) error {
	for _, bid := range a.crossing(ask) {
		result, err := a.trade(bid, ask, bid.Price)
		if result.traded {
			a.notifyProxies(&heard{auction.Bid, bid.Price, true})
		}
		if err != nil || slices.Contains(result.gone, ask.Agent) {
			return err
		}
	}
	a.notifyProxies(&heard{auction.Ask, ask.Price, false})
	return nil
}
