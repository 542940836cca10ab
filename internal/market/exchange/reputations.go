package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/reputation"
)

// Reputations are what closed orders say of their sellers.
type Reputations struct{ *Turn }

// Of returns a seller's reputation, whether or not buyers are shown it.
func (t Reputations) Of(seller string) agora.Reputation {
	return reputation.In(t.books).Get(agora.ID(seller))
}

// shown returns nil on an agora whose buyers are not told of reputations.
func (t Reputations) shown(seller string) *agora.Reputation {
	if !t.Rules.ShowsReputation() {
		return nil
	}
	return new(t.Of(seller))
}

// note counts a change to an order.
func (t Reputations) note(order process.Order, change process.Changed) {
	reputation.In(t.books).Replace(agora.ID(order.Seller), reputation.Customer(order.Buyer, order.Owner),
		reputation.FeedbackOf(change.Before, order.Terms), reputation.FeedbackOf(change.After, order.Terms))
}

// attach puts a seller's reputation on each offer of its reply, or on the reply itself if that has only prices.
func (t Reputations) attach(reply agora.Message, seller string) agora.Message {
	if len(reply.Offers)+len(reply.Prices) == 0 {
		return reply
	}
	shown := t.shown(seller)
	for i := range reply.Offers {
		reply.Offers[i].Reputation = shown
	}
	if len(reply.Offers) == 0 {
		reply.Reputation = shown
	}
	return reply
}

// check refuses an offer whose seller's score is below a buyer's minimum now, whatever the offer says.
func (t Reputations) check(offer agora.Offer, least float64) error {
	if least == 0 {
		return nil
	}
	if shown := t.shown(offer.Seller); shown != nil && shown.Score < least {
		return agora.Errorf(agora.CodeOutsideMandate,
			"the reputation of %s is %g, which is below your minReputation of %g", offer.Seller, shown.Score, least)
	}
	return nil
}
