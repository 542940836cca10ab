package exchange

import (
	"errors"
	"fmt"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// award sells a single lot, and makes the result known to all who hold no quote. The others hear of it in release.
func (a *auctioneer) award() error {
	var winner *engine.Conversation
	var sale engine.Routed
	if a.state.Terms.Kind != agora.Double {
		var err error
		winner, sale, err = a.sellLot()
		if err != nil {
			return err
		}
	}
	a.publish()
	var winnerID string
	if winner != nil {
		winnerID = agora.ID(winner.Agent)
	}
	for _, party := range a.parties() {
		id := agora.ID(party.Name)
		if _, quotes := a.quotes().Get(a.state.Number, id); party.Remote && !quotes && id != winnerID {
			a.Mail.post(id, a.notice(id, false, a.result()))
		}
	}
	if winner == nil {
		return nil
	}
	change := engine.AuctionChanged{AuctionID: a.state.Terms.ID, Messages: sale.Replies, Hold: sale.Hold}
	change.Messages = append(change.Messages, a.notice(winnerID, false, a.result()+" You have won."))
	return Blame(winner, func() error { return a.Conversations.Step(winner, change) })
}

// sellLot sells to the best rival whose purchase is allowed, at the price that it would have had without the better
// ones. It returns the buyer, who has yet to be told, or nil.
func (a *auctioneer) sellLot() (*engine.Conversation, engine.Routed, error) {
	terms := a.state.Terms
	// Stock that another auction held at the opening may be free by now.
	a.enterBuiltinSellers()
	if err := a.bidForRequester(); err != nil {
		return nil, engine.Routed{}, err
	}
	initiator, rivals := a.best(terms.Rivals().Opposite()), a.quotes().Best(a.state.Number, terms.Rivals(), mostTried)
	ranked := make([]auction.Quote, len(rivals))
	for i, rival := range rivals {
		ranked[i] = rival.Quote
		if member := a.Roster.ByID(rival.Agent); member != nil {
			ranked[i].Agent = member.Name
		}
	}
	a.state.Final = ranked
	for i, rival := range rivals {
		if initiator.Price == 0 || !rival.Crosses(initiator.Quote) {
			break
		}
		bid, ask := rival, initiator
		if terms.Rivals() == auction.Ask {
			bid, ask = initiator, rival
		}
		c, sale, err := a.sellTo(bid, ask, terms.ClearingPrice(ranked[i:]))
		if agora.CodeOf(err) == "" {
			a.state.Final = ranked[i:]
			return c, sale, err
		}
		if _, isSellers := errors.AsType[sellerError](err); isSellers && ask == initiator {
			break
		}
	}
	return nil, engine.Routed{}, nil
}

func (a *auctioneer) sellTo(bid, ask ledger.Quote, price int64) (*engine.Conversation, engine.Routed, error) {
	c, err := a.bidderOf(bid)
	if err != nil {
		return nil, engine.Routed{}, err
	}
	sale, err := a.settle(c, ask.Agent, price, "")
	return c, sale, err
}

// bidForRequester bids what the lot is worth to the buyer of a reverse auction, if that has not bid and still can.
func (a *auctioneer) bidForRequester() error {
	buyer := a.Roster.ByID(agora.ID(a.state.Terms.Buyer))
	if buyer == nil || a.best(auction.Bid).Price > 0 || a.best(auction.Ask).Price == 0 {
		return nil
	}
	c, err := a.Conversations.ongoing(buyer)
	if err != nil || buyer.Err != nil || c.CanAct() != nil {
		return nil //nolint:nilerr // the auction then ends without a sale
	}
	return Blame(c, func() error {
		if err := a.Conversations.Step(c, engine.Tick{}); err != nil || c.Finished {
			return err
		}
		_, bid, refusal := a.placeProxyBid(c)
		if refusal != nil {
			return nil //nolint:nilerr // likewise
		}
		text := "The market has bid for you in " + a.state.Terms.ID + "."
		news := []agora.Message{a.notice(agora.ID(c.Agent), false, text)}
		return a.Conversations.Step(c, engine.AuctionChanged{AuctionID: a.state.Terms.ID, Messages: news, Bid: bid})
	})
}

func (a *auctioneer) result() string {
	switch id := a.state.Terms.ID; {
	case a.state.Trades == 0:
		return fmt.Sprintf("The auction %q has closed without a sale.", id)
	case a.state.Terms.Kind == agora.Double:
		return fmt.Sprintf("The auction %q has closed. Its last price was %s.", id, a.money(a.state.Price))
	}
	return fmt.Sprintf("The auction %q has closed at %s.", a.state.Terms.ID, a.money(a.state.Price))
}

// release gives back what the remaining quotes have reserved, for as long as the turn may work.
func (a *auctioneer) release() error {
	remaining := a.quotes().In(a.state.Number, a.work.timers())
	for i, quote := range remaining {
		if i > 0 && a.work.exhausted() {
			return nil
		}
		a.work.add(1)
		a.quotes().Withdraw(a.state.Number, quote.Agent)
		if err := a.tell(quote, fmt.Sprintf("%s Your %s has not traded.", a.result(), quote.Side)); err != nil {
			return err
		}
	}
	if int64(len(remaining)) < a.work.timers() {
		a.state.Phase = process.AuctionClosed
	}
	return nil
}
