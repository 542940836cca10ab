package engine

import (
	"slices"

	"github.com/agora/agora/agora"
)

func (r Routed) apply(s *step) error {
	round, sent := s.Round, r.Message
	refused := len(r.Replies) == 1 && r.Replies[0].Action == agora.ActionError
	switch {
	case refused || sent.Action == agora.ActionQuery:
		round.Unsure = true
	case sent.Action == agora.ActionNegotiate:
		round.Unsure = true
		if i := slices.IndexFunc(s.Offers, func(o agora.Offer) bool { return o.ID == sent.OfferID }); i >= 0 {
			s.Offers = slices.Clone(s.Offers)
			s.Offers[i].Round++
		}
	case sent.Action == agora.ActionBid:
		s.setBid(sent.AuctionID, r.Standing)
	case sent.Action == agora.ActionWait:
		round.Until, round.Fruitful = sent.Until, round.Fruitful || sent.Until.After(s.Now)
		sent.Until, s.OrderNews = agora.Earliest(sent.Until, s.Mandate.Deadline), nil
	case sent.Action == agora.ActionLeave:
		round.Leaving = true
	}
	s.AuctionNews = false
	s.record(Said(sent))
	s.takeAnswers(r)
	if r.Hold != nil {
		round.Unsure, s.Holds = true, append(s.Holds, *r.Hold)
		for _, offer := range r.Hold.Offers() {
			s.closeOffer(offer.ID)
		}
	}
	return nil
}

// takeAnswers notes who has answered an action and who has yet to, and whether the plan yields after it.
func (s *step) takeAnswers(r Routed) {
	round := s.Round
	round.Awaited = append(round.Awaited, r.Awaited...)
	s.hearAll(r.Replies, r.Message)
	round.Yield = nil
	if r.Yield != nil && len(r.Yield.Unasked)+len(round.Pending) > 0 {
		round.Yield = r.Yield
	}
}
