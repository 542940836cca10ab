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
		s.stopAwaiting(func(a Awaited) bool { return a.Seller == awaited.Seller && a.Question.ID == awaited.Question.ID })
	}
	s.Holds = slices.DeleteFunc(s.Holds, func(hold Hold) bool { return hold.ApprovalID == h.Message.ApprovalID })
	s.hear(h.Message, awaited.Question)
	return nil
}

func (s *step) hear(m, question agora.Message) {
	s.record(Said(m))
	switch {
	case m.Action == agora.ActionReceipt:
		s.Receipts, s.Spent = append(s.Receipts, *m.Receipt), s.Spent.Add(m.Receipt.Total)
		s.countGoals()
		s.closeOffer(m.Receipt.OfferID)
	case m.Action == agora.ActionWithdraw || m.Code == agora.CodeOfferClosed:
		s.closeOffer(m.OfferID)
	}
	held := len(s.Offers)
	for _, offer := range m.Offers {
		s.Offers = append(slices.DeleteFunc(s.Offers, offer.Replaces), offer)
	}
	s.noteRestock(m.AvailableAt)
	// Of the refusals, only out_of_stock tells something about the market. An offer that
	// takes the place of an expired one changes what can be bought, even at the same price.
	informs := m.Action != agora.ActionError || m.Code == agora.CodeOutOfStock
	news := informs && s.isNews(m, question) || len(s.Offers) > held
	if news && s.Round != nil {
		s.Round.Fruitful = true
	}
}

func (s *step) closeOffer(id string) {
	s.Offers = slices.DeleteFunc(s.Offers, func(o agora.Offer) bool { return o.ID == id })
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
	if m.Receipt != nil {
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
	at := s.replyBy()
	return !at.IsZero() && !s.Wall.Before(at)
}

func (s *step) giveUpOnReplies() {
	overdue := func(a Awaited) bool { return !a.ReplyBy.IsZero() && !s.Wall.Before(a.ReplyBy) }
	for _, a := range s.awaited() {
		if !overdue(a) {
			continue
		}
		silence := a.Question.Refusal(agora.Errorf(agora.CodeNoReply, "%s did not answer within %s", a.Seller, s.Rules.ReplyTimeout))
		silence.Agents = []string{a.Seller}
		s.record(Said(silence))
	}
	s.stopAwaiting(overdue)
}
