package exchange

import (
	"cmp"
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

// mostAuctionsShown bounds those in a STATUS or in a buyer's view. The first to close are shown.
const mostAuctionsShown = 50

// viewFor returns what the agent with an id may know of the auction, or for "" what everyone may. Every message,
// prompt and event is made from it. It names no buyer, and reads no other agent's quote unless those are open.
func (a *auctioneer) viewFor(agentID string, withBook bool) agora.Auction {
	s, terms := a.state, a.state.Terms
	stated := func(minor int64) *agora.Money {
		if minor == 0 {
			return nil
		}
		return new(a.money(minor))
	}
	view := agora.Auction{
		ID: terms.ID, Period: s.Period, Kind: terms.Kind, Status: agora.AuctionClosed, Seller: terms.Seller,
		Item: terms.Lot.Item, Variant: terms.Lot.Variant, Quantity: terms.Lot.Quantity,
		Increment: stated(terms.Increment), OpensAt: s.OpensAt.In(a.Rules.Zone), ClosesAt: s.ClosesAt.In(a.Rules.Zone),
		Trades: s.Trades, Price: stated(s.Price),
	}
	if terms.Kind != agora.Double {
		view.Reserve = stated(cmp.Or(terms.Low, terms.High))
	} else if low, high := terms.Bounds(); terms.High > 0 {
		view.PriceRange = []agora.Money{a.money(low), a.money(high)}
	}
	if s.Phase != process.AuctionOpen {
		return view
	}
	view.Status = agora.AuctionOpen
	if !withBook {
		return view
	}
	var leading int64
	if !terms.Kind.Sealed() {
		leading = a.best(auction.Bid).Price
	}
	view.BestBid = stated(leading)
	if terms.Kind == agora.Double {
		view.BestAsk = stated(a.best(auction.Ask).Price)
	} else if terms.Seller != "" {
		view.MinBid = stated(terms.MinBid(leading))
	}
	if agentID != "" && agentID != agora.ID(terms.Seller) {
		own, _ := a.quotes().Get(s.Number, agentID)
		view.Yours = stated(own.Price)
	}
	return view
}

// viewOfOwner adds the names of an owner's own buyers to the public view. For "", which stands for the operator,
// it adds all names, and after the close the quotes.
func (a *auctioneer) viewOfOwner(owner string) agora.Auction {
	view, s := a.viewFor("", true), a.state
	isOwn := func(buyer string) bool {
		return owner == "" || a.books.Ownerships.Get(agora.ID(buyer)).Owner == owner
	}
	if isOwn(s.Terms.Buyer) {
		view.Buyer = s.Terms.Buyer
	}
	if s.Terms.Kind == agora.Double {
		return view
	}
	if s.Trades > 0 {
		offer, _ := a.Ledger.Offers.Get(s.OfferID)
		if offer.Status != ledger.OfferBought && offer.Status != ledger.OfferHeld {
			view.Trades, view.Price = 0, nil // a person has refused the purchase
		} else if s.Terms.Kind == agora.Reverse || isOwn(s.Final[0].Agent) {
			view.Winner = s.Final[0].Agent
		}
	}
	for i := 0; owner == "" && i < len(s.Final); i++ {
		view.Quotes = append(view.Quotes, agora.AuctionQuote{Agent: s.Final[i].Agent, Total: a.money(s.Final[i].Price)})
	}
	return view
}

// Get returns the latest run of an auction, as the owner with an id may see it, or for "" the operator.
func (t Auctions) Get(id, owner string) (agora.Auction, error) {
	a, err := t.find(id)
	if err != nil {
		return agora.Auction{}, err
	}
	return a.viewOfOwner(owner), nil
}

// Page returns up to limit runs of auctions after the one with a number, and the number to go on after
// if there may be more. It passes over one that cannot be read.
func (t Auctions) Page(
	owner string, status agora.AuctionStatus, newestFirst bool, after int64, limit int,
) (page []agora.Auction, next int64) {
	rows := t.processes.table.AuctionPage(status, newestFirst, after, limit+1)
	if len(rows) > limit {
		rows, next = rows[:limit], rows[limit-1].Number
	}
	for _, row := range rows {
		if a, err := t.auctioneerOf(row); err == nil {
			page = append(page, a.viewOfOwner(owner))
		}
	}
	return slices.DeleteFunc(page, func(a agora.Auction) bool { return status != "" && a.Status != status }), next
}

// shownTo returns the open auctions that concern an agent, the first to close first.
func (t Auctions) shownTo(agentID string, withBook bool, concerns func(*auctioneer) bool) (views []agora.Auction) {
	var open []*auctioneer
	t.eachOpen(func(a *auctioneer) bool {
		if concerns(a) {
			open = append(open, a)
		}
		return true
	})
	slices.SortStableFunc(open, func(a, b *auctioneer) int { return a.state.ClosesAt.Compare(b.state.ClosesAt) })
	for _, a := range open[:min(len(open), mostAuctionsShown)] {
		views = append(views, a.viewFor(agentID, withBook))
	}
	return views
}

func (t Auctions) ofBuyer(c *engine.Conversation, builtIn bool) []agora.Auction {
	shopper := *c
	if builtIn {
		shopper.Mandate = reading.ShoppersMandate(c.Mandate)
		shopper.Mandate.ScoreOnly = false
	}
	return t.shownTo(agora.ID(c.Agent), !builtIn, func(a *auctioneer) bool { return a.mayServe(&shopper) })
}

func (t Auctions) ofSeller(seller *roster.Member) []agora.Auction {
	if seller == nil {
		return nil
	}
	return t.shownTo(agora.ID(seller.Name), true, func(a *auctioneer) bool { return a.concerns(seller) })
}

// brief adds the auctions to a hosted buyer's view.
func (t Auctions) brief(view *agent.View, c *engine.Conversation, buyer *roster.Member) {
	view.Auctions = t.ofBuyer(c, isBuiltIn(buyer))
	for _, terms := range t.Config.Auctions {
		if t.isOnlyWay(terms, c) {
			view.AuctionOnly = append(view.AuctionOnly, terms.Lot)
		}
	}
	if len(view.Auctions) > 0 && slices.Contains(view.Actions, agora.ActionBuy) {
		view.Actions = append(slices.Clip(view.Actions), agora.ActionBid)
	}
}

// isOnlyWay reports whether an auction of agora.JSON leaves a buyer nobody to ask for a posted price.
func (t Auctions) isOnlyWay(terms auction.Terms, c *engine.Conversation) bool {
	if terms.Seller == "" {
		return terms.Kind == agora.Double || agora.ID(terms.Buyer) == agora.ID(c.Agent)
	}
	if !slices.ContainsFunc(needsOf(c), func(need agora.Need) bool { return terms.Lot.Is(need.Item) }) {
		return false
	}
	found := t.Roster.Directory().Search(agora.Message{Items: []agora.Item{{Item: terms.Lot.Item}}})
	return len(found) == 1 && len(found[0].Wares) == 1
}

// withhold takes out of a seller's reply the goods that agora.JSON puts up for auction. At a posted price, whoever
// lost could buy them after all, and whoever was quick need not bid.
func (t Auctions) withhold(seller *roster.Member, reply agora.Message) agora.Message {
	auctionOf := map[string]string{} // by the key of the ware
	for _, terms := range t.Config.Auctions {
		isOwn := terms.Kind == agora.Double || agora.ID(terms.Seller) == agora.ID(seller.Name)
		if !isOwn && (terms.Kind != agora.Reverse || !isUnpriced(seller, terms.Lot)) {
			continue
		}
		if ware, err := seller.Find(terms.Lot); err == nil {
			auctionOf[ware.Key()] = terms.ID
		}
	}
	if len(auctionOf) == 0 {
		return reply
	}
	var named string
	isWithheld := func(item agora.Item) bool {
		ware, err := seller.Find(item)
		if err != nil || auctionOf[ware.Key()] == "" {
			return false
		}
		named = auctionOf[ware.Key()]
		return true
	}
	reply.Prices = slices.DeleteFunc(slices.Clone(reply.Prices), func(q agora.Quote) bool { return isWithheld(q.Item) })
	reply.Offers = slices.DeleteFunc(slices.Clone(reply.Offers), func(o agora.Offer) bool {
		return slices.ContainsFunc(o.Items, isWithheld)
	})
	if named != "" && len(reply.Offers) == 0 {
		reply.Action, reply.Text = agora.ActionAnswer, "That is sold only in the auction "+named+"."
	}
	return reply
}

// isUnpriced reports whether a seller's file has a cost for a lot, and no price.
func isUnpriced(seller *roster.Member, lot agora.Item) bool {
	if !slices.ContainsFunc(seller.Shop.Prices, func(p agent.Pricing) bool { return p.AuctionOnly }) {
		return false
	}
	nth, err := seller.Shop.Find(lot)
	return err == nil && seller.Shop.Prices[nth].AuctionOnly
}
