package exchange

import (
	"slices"
	"strconv"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/internal/store"
)

// notice returns an AUCTION for one agent.
func (a *auctioneer) notice(agentID string, withBook bool, text string) agora.Message {
	view := a.viewFor(agentID, withBook)
	news := agora.Message{Action: agora.ActionAuction, AuctionID: view.ID, Auction: &view, Text: text}
	return a.stamp(news, agora.Market)
}

// publish puts the auction into the feed, as everyone may see it.
func (a *auctioneer) publish() {
	a.announceTo(store.AllOwners, store.Event{Type: store.EventAuction, Auction: new(a.viewFor("", true))})
}

func (a *auctioneer) describe() string { return "The auction " + strconv.Quote(a.state.Terms.ID) }

// tell gives news to the agent of a quote that has been withdrawn.
func (a *auctioneer) tell(quote ledger.Quote, text string) error {
	if quote.Side == auction.Bid {
		return a.Auctions.tellBidder(quote, a.notice(quote.Agent, !quote.Proxy, text), false)
	}
	if seller := a.Roster.ByID(quote.Agent); seller != nil && seller.Remote && seller.Role == agent.Seller {
		a.Mail.post(quote.Agent, a.notice(quote.Agent, true, text))
	}
	return nil
}

// tellWithdrawn is tell for a bid whose auction is not at hand.
func (t Auctions) tellWithdrawn(quote ledger.Quote, auctionID, reason string) error {
	refusal := agora.Message{AuctionID: auctionID}.Refusal(
		agora.Errorf(agora.CodeAuctionClosed, "your bid in %s is withdrawn: %s", auctionID, reason))
	return t.tellBidder(quote, t.stamp(refusal, agora.Market), false)
}

func (t Auctions) tellBidder(bid ledger.Quote, news agora.Message, stands bool) error {
	c := t.Conversations.Mission(bid.Agent, bid.Mission)
	if c == nil {
		return nil
	}
	change := engine.AuctionChanged{AuctionID: news.AuctionID, Messages: []agora.Message{news}}
	i := slices.IndexFunc(c.Bids, func(o agora.Offer) bool { return o.AuctionID == news.AuctionID })
	if stands && i >= 0 {
		change.Bid = &c.Bids[i]
	}
	return Blame(c, func() error { return t.Conversations.Step(c, change) })
}

// isBuiltIn reports whether code decides for an agent, within the server.
func isBuiltIn(member *roster.Member) bool {
	return !member.Remote && (baseline.NeedsNoModel(member.Model) || member.Mandate.BuiltinPlanner)
}

// parties returns the agents that are not built in and that the auction concerns.
func (a *auctioneer) parties() (parties []*roster.Member) {
	members := a.Roster.Members()
	a.work.add(len(members) / readsPerUnit)
	for _, member := range members {
		if member.Err == nil && !isBuiltIn(member) && a.concerns(member) {
			parties = append(parties, member)
		}
	}
	return parties
}

func (a *auctioneer) concerns(member *roster.Member) bool {
	terms := a.state.Terms
	switch {
	case member.Role == agent.Buyer:
		return a.mayServe(&engine.Conversation{Agent: member.Name, Mandate: member.Mandate})
	case terms.Seller != "":
		return agora.ID(terms.Seller) == agora.ID(member.Name)
	case member.Listing == nil:
		return false
	}
	_, err := a.wareOf(member)
	return err == nil
}

// mayServe reports whether a buyer has a bid in the auction, or a use for the lot. If its goals are hidden
// or not known yet, it always may.
func (a *auctioneer) mayServe(c *engine.Conversation) bool {
	terms := a.state.Terms
	switch {
	case terms.Kind == agora.Reverse:
		return agora.ID(terms.Buyer) == agora.ID(c.Agent)
	case c.Mandate.ScoreOnly || len(c.Mandate.Goals) == 0 || slices.ContainsFunc(c.Bids, a.isOwn):
		return true
	}
	_, offer, err := a.prospect(c, 1)
	committed, _ := c.Committed()
	return err == nil && agora.Serves(offer, c.Mandate.Goals, committed)
}

// invite posts news to the remote ones among some parties, and gives all of them time to quote.
func (a *auctioneer) invite(parties []*roster.Member, text string) {
	for _, party := range parties {
		id := agora.ID(party.Name)
		if party.Remote {
			a.work.add(1)
			a.Mail.post(id, a.notice(id, true, text))
		} else if party.Role == agent.Seller && !slices.Contains(a.state.ModelSellers, id) {
			a.state.ModelSellers = append(a.state.ModelSellers, id)
		}
	}
	a.await(parties...)
}

// await leaves out the seller of a single lot, who has nothing to do, and the buyers that the clock waits for anyway.
func (a *auctioneer) await(parties ...*roster.Member) {
	var invited process.Invited
	var someone bool
	for _, party := range parties {
		if party == nil || party.Name == a.state.Terms.Seller {
			continue
		}
		someone = true
		if id := agora.ID(party.Name); party.Remote && !slices.Contains(a.Movers, id) {
			invited.Remote = append(invited.Remote, id)
		}
	}
	if someone {
		a.note(invited)
	}
}

// remind tells the parties to a double auction how it stands, so that they can change their quotes.
// A hosted model is asked again only if its bid has not traded.
func (a *auctioneer) remind() error {
	text := a.describe() + " is still open."
	var others []*roster.Member
	for _, party := range a.parties() {
		id := agora.ID(party.Name)
		quote, quotes := a.quotes().Get(a.state.Number, id)
		if quotes && quote.Side == auction.Bid {
			a.await(party)
			if err := a.Auctions.tellBidder(quote, a.notice(id, true, text), true); err != nil {
				return err
			}
		} else if party.Role == agent.Seller {
			others = append(others, party)
		}
	}
	a.invite(others, text)
	return nil
}

// welcome opens the auctions that have waited for a seller to register, and tells it of those that are open.
func (t Auctions) welcome(seller *roster.Member) error {
	t.eachOpen(func(a *auctioneer) bool {
		if a.concerns(seller) && !slices.Contains(a.state.Welcomed, seller.Name) {
			a.state.Welcomed = append(a.state.Welcomed, seller.Name)
			a.invite([]*roster.Member{seller}, a.describe()+" is open.")
			a.save()
		}
		return true
	})
	return t.OpenConfigured()
}
