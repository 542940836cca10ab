package engine

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/prose"
)

const defaultWait = time.Hour

// waitUntil returns the end of a WAIT: its field, the time in its topic, the next known restock, the close
// of an auction that it has bid in, the next change to an order, or else an hour from now.
func (s *step) waitUntil(wait agora.Message) (time.Time, error) {
	if !wait.Until.IsZero() {
		return wait.Until, agora.CheckYear(wait.Until)
	}
	until, err := prose.ReadTime(wait.Topic, s.Now.In(s.Rules.Zone), s.goodsNames())
	if err != nil {
		return time.Time{}, agora.Errorf(agora.CodeUnclear,
			`topic: %v; put the time in "until", as 2024-05-25 or 2024-05-25T18:00`, err)
	}
	if !until.After(s.Now) && s.AuctionNews {
		return s.Now, nil // the news may have crossed the WAIT on the way
	}
	if !until.After(s.Now) {
		until = s.Now.Add(defaultWait)
		if next := slices.IndexFunc(s.Restocks, s.Now.Before); next >= 0 {
			until = s.Restocks[next]
		} else if closes := s.auctionsCloseAt(); closes.After(s.Now) {
			until = closes
		} else if order := s.firstOpenOrder(); order != nil && order.NextStepAt.After(s.Now) {
			until = order.NextStepAt
		}
	}
	return until, agora.CheckYear(until)
}

// goodsNames are the names that a topic may use for what the buyer waits for.
func (s *step) goodsNames() []string {
	names := exact.Names(s.Mandate.Goals)
	for _, offer := range s.Offers {
		for _, item := range offer.Items {
			names = append(names, item.Name())
		}
	}
	return names
}
