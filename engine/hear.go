package engine

import (
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// How much a conversation's state keeps of what it has heard.
const (
	maxHeard    = 128
	maxRestocks = 32
)

func (h Heard) apply(s *step) error {
	awaited, ok := s.Awaits(h.Message.From, h.Message.ReplyTo)
	if ok {
		s.stopAwaiting(func(a *Awaited) bool { return a.Seller == awaited.Seller && a.Question.ID == awaited.Question.ID })
	}
	s.Holds = slices.DeleteFunc(s.Holds, func(hold Hold) bool { return hold.ApprovalID == h.Message.ApprovalID })
	s.hearAll([]agora.Message{h.Message}, awaited.Question)
	return nil
}

func (s *step) hearAll(replies []agora.Message, question agora.Message) {
	for i, gained := range s.takeOffers(replies) {
		s.hear(replies[i], question, gained)
	}
	if slices.ContainsFunc(replies, func(m agora.Message) bool { return m.Receipt != nil || m.Order != nil }) {
		s.countGoals()
	}
}

// takeOffers adds the messages' offers in place of those that they replace, and reports for each message
// whether it has added to their number. An offer is compared only with those of its own seller.
func (s *step) takeOffers(messages []agora.Message) (gained []bool) {
	gained = make([]bool, len(messages))
	bySeller := map[string][]*agora.Offer{}
	for _, m := range messages {
		for _, offer := range m.Offers {
			bySeller[offer.Seller] = nil
		}
	}
	if len(bySeller) == 0 {
		return gained
	}
	for i := range s.Offers {
		offer := &s.Offers[i]
		if own, concerned := bySeller[offer.Seller]; concerned {
			bySeller[offer.Seller] = append(own, offer)
		}
	}
	var added []agora.Offer
	var fresh []*agora.Offer
	replaced := map[*agora.Offer]bool{}
	for i, m := range messages {
		before := len(replaced)
		for _, offer := range m.Offers {
			for _, earlier := range bySeller[offer.Seller] {
				if offer.Replaces(*earlier) {
					replaced[earlier] = true
				}
			}
			bySeller[offer.Seller], fresh = append(bySeller[offer.Seller], &offer), append(fresh, &offer)
		}
		gained[i] = len(m.Offers) > len(replaced)-before
	}
	for _, offer := range fresh {
		if !replaced[offer] {
			added = append(added, *offer)
		}
	}
	if len(replaced) > 0 {
		s.Offers = without(s.Offers, func(o *agora.Offer) bool { return replaced[o] })
	}
	s.Offers = append(s.Offers, added...)
	return gained
}

func (s *step) hear(m, question agora.Message, gainedOffers bool) {
	s.record(Said(m))
	switch {
	case m.Action == agora.ActionReceipt:
		s.Receipts, s.Spent = append(s.Receipts, *m.Receipt), s.Spent.Add(m.Receipt.Total)
		s.closeOffer(m.Receipt.OfferID)
	case m.Action == agora.ActionWithdraw || m.Code == agora.CodeOfferClosed:
		s.closeOffer(m.OfferID)
	}
	if m.Order != nil {
		s.hearOrder(*m.Order)
	}
	s.noteRestock(m.AvailableAt)
	// Of the refusals, only out_of_stock tells something about the market. An offer that
	// takes the place of an expired one changes what can be bought, even at the same price.
	informs := m.Action != agora.ActionError || m.Code == agora.CodeOutOfStock
	news := informs && s.isNews(m, question) || gainedOffers
	if news && s.Round != nil {
		s.Round.Fruitful = true
	}
}

func (s *step) closeOffer(id string) {
	s.Offers = without(s.Offers, func(o *agora.Offer) bool { return o.ID == id })
}

func (s *step) noteRestock(at time.Time) {
	if at.After(s.Now) && !slices.ContainsFunc(s.Restocks, at.Equal) {
		s.Restocks = slices.DeleteFunc(append(s.Restocks, at), func(at time.Time) bool { return !at.After(s.Now) })
		slices.SortFunc(s.Restocks, time.Time.Compare)
		s.Restocks = s.Restocks[:min(len(s.Restocks), maxRestocks)]
	}
}

// isNews reports whether the question or its answer differs from the recent ones.
func (s *step) isNews(m, question agora.Message) bool {
	if m.Receipt != nil || m.Order != nil {
		return true
	}
	digest := fnv.New32a()
	_, _ = fmt.Fprint(digest, m.From, question.Topic, question.Quantity, question.Items, m.Text, m.AvailableAt.Unix())
	for _, offer := range m.Offers {
		_, _ = fmt.Fprint(digest, offer.Items, offer.Total)
	}
	if slices.Contains(s.Heard, digest.Sum32()) {
		return false
	}
	s.Heard = append(s.Heard[max(len(s.Heard)+1-maxHeard, 0):], digest.Sum32())
	return true
}

func (s *step) replyOverdue() bool {
	return s.isOverdue(s.replyBy())
}

func (s *step) giveUpOnReplies() {
	overdue := func(a *Awaited) bool { return s.isOverdue(a.ReplyBy) }
	for a := range s.awaited {
		if !overdue(a) {
			continue
		}
		silence := a.Question.Refusal(agora.Errorf(agora.CodeNoReply, "%s did not answer within %s",
			a.Seller, s.Rules.ReplyTimeout))
		silence.Agents = []string{a.Seller}
		s.record(Said(silence))
	}
	s.stopAwaiting(overdue)
}
