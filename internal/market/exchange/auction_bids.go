package exchange

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/reading"
)

// Bid places the buyer's bid in an auction. The built-in buyer names no total, and has the market bid for it.
func (r *request) Bid() error {
	a, err := r.Auctions.findOpen(r.Message.AuctionID)
	if err != nil {
		return err
	}
	r.Message.AuctionID = a.state.Terms.ID
	var text string
	if r.Message.Total == nil {
		text, err = a.takeProxyBid(r)
	} else {
		text, err = a.takeBid(r, r.Message.Total.Minor())
	}
	if err != nil {
		return err
	}
	answer := a.notice(agora.ID(r.buyer.Agent), r.Message.Total != nil, text)
	answer.ReplyTo = r.Message.ID
	r.Replies = append(r.Replies, answer)
	a.consultModelSellers(r)
	a.save()
	return nil
}

func (a *auctioneer) takeProxyBid(r *request) (text string, err error) {
	_, r.Standing, err = a.placeProxyBid(r.buyer)
	if err != nil {
		return "", err
	}
	a.note(process.Quoted{Agent: agora.ID(r.buyer.Agent), Side: auction.Bid, Proxy: true})
	if a.state.Terms.Kind.Sealed() {
		return a.acknowledgement(r.Standing.Total), nil
	}
	return fmt.Sprintf("The market bids for you in %s, up to %s.", a.state.Terms.ID, r.Standing.Total), nil
}

func (a *auctioneer) acknowledgement(total agora.Money) string {
	return fmt.Sprintf("Your bid of %s stands in %s, and that money is reserved.", total, a.state.Terms.ID)
}

func (a *auctioneer) takeBid(r *request, price int64) (text string, err error) {
	var leader ledger.Quote
	if a.state.Terms.Kind == agora.English {
		leader = a.best(auction.Bid)
	}
	if err := a.checkBid(price, leader.Price); err != nil {
		return "", err
	}
	quote, bid, err := a.placeBid(r.buyer, price, price, false)
	if err != nil {
		return "", err
	}
	r.Standing = bid
	a.note(process.Quoted{Agent: quote.Agent, Side: auction.Bid})
	switch a.state.Terms.Kind {
	case agora.English:
		err = a.changeLead(leader, quote.Agent)
		a.notifyProxies(nil)
	case agora.Double:
		err = a.crossBid(r, quote)
	}
	if r.Standing == nil {
		return fmt.Sprintf("Your bid has traded at %s.", a.money(a.state.Price)), err
	}
	return a.acknowledgement(bid.Total), err
}

func (a *auctioneer) checkBid(price, leading int64) error {
	if least := a.state.Terms.MinBid(leading); leading > 0 && price < least {
		return agora.Errorf(agora.CodeBadPrice, "total: the highest bid in %s is %s, so bid %s or more",
			a.state.Terms.ID, a.money(leading), a.money(least))
	}
	return a.checkBounds(price)
}

// placeProxyBid reserves what the lot is worth to a built-in buyer. In a sealed auction its strategy names the bid
// now, and only that is reserved.
func (a *auctioneer) placeProxyBid(c *engine.Conversation) (ledger.Quote, *agora.Offer, error) {
	limit, err := a.limitOfBuyer(c)
	if err != nil {
		return ledger.Quote{}, nil, err
	}
	terms, price := a.state.Terms, int64(0)
	if low, _ := terms.Bounds(); limit < low {
		return ledger.Quote{}, nil, agora.Errorf(agora.CodeBadPrice,
			"you can pay %s, and the auction %s takes %s or more", a.money(limit), terms.ID, a.money(low))
	}
	switch id := agora.ID(c.Agent); {
	case terms.Kind == agora.Reverse:
		price = limit // it does not decide what is paid
	case terms.Kind.Sealed():
		price, _ = terms.Trader(a.strategyOf(id), auction.Bid, limit, a.random(id)).Quote()
		limit = price
	}
	return a.placeBid(c, price, limit, true)
}

func (a *auctioneer) strategyOf(agentID string) string {
	if member := a.Roster.ByID(agentID); member != nil {
		return member.Strategy
	}
	return ""
}

// limitOfBuyer returns what the next lot is worth to a buyer, within its budget and its owner's limit.
func (a *auctioneer) limitOfBuyer(c *engine.Conversation) (int64, error) {
	c = a.withoutBid(c)
	_, offer, err := a.prospect(c, 1)
	if err != nil {
		return 0, err
	}
	committed, spent := c.Committed()
	left := c.Budget().Remaining(spent).Minor()
	spare := left
	if c.Budget().Unlimited {
		spare = a.state.Terms.High // nobody means to bid all the money that there can be
	}
	if allowance := a.allowanceOf(c.Agent); allowance != nil && allowance.Limit != nil {
		left = min(left, a.Ledger.Owners.Spending(allowance, a.Rules.Currency).Left.Minor())
	}
	worth := auction.Worth(reading.ShoppersMandate(c.Mandate).Goals, committed, offer, spare)
	_, high := a.state.Terms.Bounds()
	return max(min(worth, left, high), 0), nil
}

// placeBid checks a purchase at the limit as it would check a BUY, and reserves its money.
// It returns the bid as the conversation is to keep it.
func (a *auctioneer) placeBid(
	c *engine.Conversation, price, limit int64, proxy bool,
) (ledger.Quote, *agora.Offer, error) {
	terms, id := a.state.Terms, agora.ID(c.Agent)
	quote := a.newQuote(id, auction.Bid, price, limit, proxy)
	quote.Mission = c.Mission
	if err := a.checkBidder(c); err != nil {
		return quote, nil, err
	}
	c = a.withoutBid(c)
	seller, offer, err := a.prospect(c, limit)
	if err != nil {
		return quote, nil, err
	}
	leg, err := a.legOfBid(c, seller, offer)
	if err == nil {
		err = a.quotes().Place(quote, leg, terms.Kind.Sealed())
	}
	if refused, isOfLeg := errors.AsType[*ledger.LegError](err); isOfLeg {
		err = refused.Cause // a bid has no offer to name
	}
	if err != nil {
		return quote, nil, err
	}
	offer.ID, offer.Expires = "", a.state.ClosesAt
	return quote, &offer, nil
}

func (a *auctioneer) checkBidder(c *engine.Conversation) error {
	terms, deadline := a.state.Terms, c.Mandate.Deadline
	switch {
	case terms.Kind == agora.Reverse && agora.ID(terms.Buyer) != agora.ID(c.Agent):
		return agora.Errorf(agora.CodeNotAllowed, "the auction %s is another buyer's request for quotes", terms.ID)
	case terms.Kind != agora.Double && !deadline.IsZero() && deadline.Before(a.state.ClosesAt):
		return agora.Errorf(agora.CodeOutsideMandate, "the auction %s closes on %s, which is after your deadline",
			terms.ID, agent.Day(a.state.ClosesAt.In(a.Rules.Zone)))
	}
	return nil
}

// legOfBid leaves what depends on the seller to the trade, if that is not known yet.
func (a *auctioneer) legOfBid(c *engine.Conversation, seller *roster.Member, offer agora.Offer) (ledger.Leg, error) {
	r := &request{Turn: a.Turn, buyer: c}
	if a.state.Terms.Seller != "" {
		legs, err := r.legs(basket{offer})
		if err != nil {
			return ledger.Leg{}, err
		}
		return legs[0], nil
	}
	committed, spent := c.Committed()
	leg := r.leg(offer, spent, a.allowanceOf(c.Agent))
	if offer.Total.Compare(c.Budget().Remaining(spent)) > 0 {
		return leg, nil // of two reasons to refuse, the budget is the one to give
	}
	return leg, checkMandate(c.Mandate, committed, offer, seller)
}

// prospect returns the offer that a bid would come to at a price. Where any seller may win, it is that of
// one who has all the tags that the buyer asks for.
func (a *auctioneer) prospect(c *engine.Conversation, price int64) (*roster.Member, agora.Offer, error) {
	terms := a.state.Terms
	if terms.Seller != "" {
		seller, err := a.Roster.ListedSeller(terms.Seller)
		if err != nil {
			return nil, agora.Offer{}, err
		}
		offer, err := a.draft(c, seller, price)
		return seller, offer, err
	}
	offer := agora.Offer{ID: a.offerName(), AuctionID: terms.ID, Items: []agora.Item{terms.Lot}, Total: a.money(price)}
	offer.SellerTags = auction.WantedTags(reading.AllGoals(c.Mandate))
	return roster.Former("", []agora.Ware{{Item: terms.Lot}}), offer, nil
}

// offerName stands for an offer's id in refusals, which begin "the offer …".
func (a *auctioneer) offerName() string { return "in the auction " + a.state.Terms.ID }

// withoutBid returns a conversation as it would be without its bid in this auction. It must not be stepped.
func (a *auctioneer) withoutBid(c *engine.Conversation) *engine.Conversation {
	other := *c
	other.Bids = slices.DeleteFunc(slices.Clone(c.Bids), a.isOwn)
	return &other
}

func (a *auctioneer) isOwn(bid agora.Offer) bool { return bid.AuctionID == a.state.Terms.ID }

// changeLead gives the former leader of an English auction its money back, unless that is a proxy, which may raise.
func (a *auctioneer) changeLead(former ledger.Quote, leader string) error {
	defer a.publish()
	switch {
	case former.Price == 0 || former.Agent == leader:
		return nil
	case former.Proxy:
		former.Price = 0
		a.quotes().Reprice(a.state.Number, former.Quote)
		return nil
	}
	a.quotes().Withdraw(a.state.Number, former.Agent)
	a.await(a.Roster.ByID(former.Agent))
	return a.tell(former, fmt.Sprintf("You have been outbid in %s.", a.state.Terms.ID))
}

// raise lets the proxies of an English auction outbid each other and the leader.
func (a *auctioneer) raise() error {
	var proxies []auction.Quote
	all := a.quotes().In(a.state.Number, math.MaxInt32)
	for _, quote := range all {
		if quote.Proxy {
			quote.Price = quote.Limit
			proxies = append(proxies, quote.Quote)
		}
	}
	a.work.add(len(all) / readsPerUnit)
	a.note(process.TradersActed{})
	former := a.best(auction.Bid)
	leader, raised := a.state.Terms.Raise(former.Quote, proxies)
	if !raised {
		return nil
	}
	a.quotes().Reprice(a.state.Number, leader)
	a.note(process.Raised{})
	return a.changeLead(former, leader.Agent)
}
