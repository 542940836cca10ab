package engine

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// AuctionChanged brings the market's messages on an auction in which the buyer has had a bid.
type AuctionChanged struct {
	AuctionID string
	Messages  []agora.Message
	// Bid is the one that stands now, or nil.
	Bid *agora.Offer
	// Hold is set if the buyer has won, and a person must approve the purchase.
	Hold *Hold
}

func (a AuctionChanged) apply(s *step) error {
	s.AuctionNews = s.Remote && !s.sleeping()
	s.setBid(a.AuctionID, a.Bid)
	s.hearAll(a.Messages, agora.Message{})
	won := slices.ContainsFunc(a.Messages, func(m agora.Message) bool { return m.Receipt != nil })
	if a.Hold != nil {
		s.Holds = append(s.Holds, *a.Hold)
		if s.Round != nil {
			s.Round.Leaving = false // that would void the hold
		}
	}
	if !won {
		s.reconsider()
	}
	s.goOn()
	return nil
}

// setBid replaces the list, since a snapshot may share it.
func (c *Conversation) setBid(auctionID string, bid *agora.Offer) {
	c.Bids = slices.Clip(without(c.Bids, func(o *agora.Offer) bool { return o.AuctionID == auctionID }))
	if bid != nil {
		c.Bids = append(c.Bids, *bid)
	}
}

// voidBids has the caller withdraw the bids of a mission that has ended.
func (s *step) voidBids() {
	for _, bid := range s.Bids {
		s.Void = append(s.Void, bid.AuctionID)
	}
	s.Bids = nil
}

// mustAwaitAuctions reports whether a round that is over has to wait for the buyer's bids to be decided.
// A bid binds, so a LEAVE and the end of the steps wait too.
func (s *step) mustAwaitAuctions() bool {
	switch round := s.Round; {
	case len(s.Bids) == 0 || s.Holding() && !round.Leaving:
		return false
	case round.Leaving || s.limitReached() != "":
		return true
	case s.Remote:
		return false // it says itself when it waits
	}
	// With news that it has not seen, such as that its bid has not traded yet, it gets another plan.
	return !s.Round.Fruitful || !s.Round.Unsure && s.isCovered()
}

// isLeaving reports whether a remote buyer's LEAVE waits for its bids.
func (c *Conversation) isLeaving() bool { return c.Remote && c.awaitsGoods() && c.Round.Leaving }

// auctionsCloseAt returns the first closing time that the buyer's bids were told, or the zero time.
func (c *Conversation) auctionsCloseAt() (at time.Time) {
	for _, bid := range c.Bids {
		at = agora.Earliest(at, bid.Expires)
	}
	return at
}

// awaitedName names what a conversation that awaitsGoods is waiting for.
func (c *Conversation) awaitedName() string {
	if order := c.firstOpenOrder(); order != nil {
		return "the order " + order.ID
	}
	return "the auction " + c.Bids[0].AuctionID
}
