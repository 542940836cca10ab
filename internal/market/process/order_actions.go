package process

import (
	"slices"
	"unicode/utf8"

	"github.com/agora/agora/agora"
)

// These bound an order's timeline, which every message about it repeats and the buyer's conversation keeps each time.
const (
	maxPartialRefunds    = 20
	maxPartialRefundText = 500
)

// orderActions says in which statuses each action is taken.
var orderActions = map[agora.Action]struct {
	from   []agora.OrderStatus
	advice string
}{
	agora.ActionDeliver: {[]agora.OrderStatus{agora.OrderPaid}, "a paid one"},
	agora.ActionCancel:  {[]agora.OrderStatus{agora.OrderPaid}, "a paid one"},
	agora.ActionReject:  {[]agora.OrderStatus{agora.OrderDelivered}, "a delivered one"},
	agora.ActionAccept: {
		[]agora.OrderStatus{agora.OrderDelivered, agora.OrderDisputed}, "a delivered or disputed one",
	},
	agora.ActionRefund: {
		[]agora.OrderStatus{agora.OrderPaid, agora.OrderDelivered, agora.OrderDisputed, agora.OrderCompleted},
		"one whose money has not all gone back",
	},
	agora.ActionRate: {
		[]agora.OrderStatus{agora.OrderCompleted, agora.OrderCancelled, agora.OrderRefunded}, "a closed one",
	},
}

func (s *orderStep) act(by agora.Party, m agora.Message) error {
	if rule := orderActions[m.Action]; !slices.Contains(rule.from, s.Status) {
		return agora.Errorf(agora.CodeConflict, "the order %s is %s, and %s is for %s",
			s.ID, s.Status, m.Action, rule.advice)
	}
	step := agora.OrderStep{By: by, Action: m.Action, Status: s.Status, Text: m.Text}
	switch m.Action {
	case agora.ActionDeliver:
		s.deliver(Shipment{At: s.at.Now, Items: m.Items}, m.Text)
	case agora.ActionAccept:
		s.complete(step)
	case agora.ActionReject:
		s.reject(m.Text)
	case agora.ActionCancel:
		step.Status = agora.OrderCancelled
		s.undo(step)
	case agora.ActionRefund:
		return s.refund(step, m.Total)
	case agora.ActionRate:
		return s.rate(step, m.Stars)
	}
	return nil
}

// deliver has a hosted buyer inspect the goods at once. If they come too late to be of use, it cancels
// the order instead, as a remote buyer could have done until then, and the seller keeps them.
func (s *orderStep) deliver(goods Shipment, text string) {
	if !s.NeededBy.IsZero() && goods.At.After(s.NeededBy) && goods.At.After(s.DeliveryAt) {
		s.undo(agora.OrderStep{
			By: agora.ByBuyer, Action: agora.ActionCancel, Status: agora.OrderCancelled,
			Text: "The goods have come too late to be of use.",
		})
		return
	}
	before, items := s.Order.Order, goods.Items
	s.Delivered, s.DeliveredAt = items, goods.At
	if items == nil {
		s.Delivered = withoutPrices(s.Items)
	}
	s.record(before, agora.OrderStep{
		By: agora.BySeller, Action: agora.ActionDeliver, Status: agora.OrderDelivered, Text: text,
	})
	switch {
	case !s.HostedBuyer:
	case items == nil || s.DeliveredAsOrdered():
		s.complete(agora.OrderStep{By: agora.ByBuyer, Action: agora.ActionAccept})
	default:
		s.reject("These are not the goods on the receipt.")
	}
}

func withoutPrices(items []agora.Item) []agora.Item {
	items = slices.Clone(items)
	for i := range items {
		items[i].UnitPrice, items[i].Total = nil, nil
	}
	return items
}

// reject needs nobody's judgement if the seller has itself named other goods than it was paid for.
func (s *orderStep) reject(text string) {
	step := agora.OrderStep{By: agora.ByBuyer, Action: agora.ActionReject, Status: agora.OrderDisputed, Text: text}
	if s.DeliveredAsOrdered() {
		s.record(s.Order.Order, step)
		return
	}
	step.Status = agora.OrderRefunded
	s.undo(step)
}

// refund takes nil for all that is left. A part leaves the status as it is.
func (s *orderStep) refund(step agora.OrderStep, amount *agora.Money) error {
	switch {
	case amount == nil || amount.Equal(s.left()):
		step.Status = agora.OrderRefunded
		s.undo(step)
		return nil
	case amount.Minor() <= 0:
		return agora.Errorf(agora.CodeInvalid, "total: a refund must be more than nothing; leave it out to refund all")
	case amount.Compare(s.left()) > 0:
		return s.tooMuch("total", *amount)
	case utf8.RuneCountInString(step.Text) > maxPartialRefundText:
		return agora.Errorf(agora.CodeTooLarge,
			"text: the limit for a partial refund is %d characters", maxPartialRefundText)
	case s.countRefunds() >= maxPartialRefunds:
		return agora.Errorf(agora.CodeTooLarge,
			"the order %s has had its limit of %d partial refunds: only all of the remaining %s can go back",
			s.ID, maxPartialRefunds, s.left())
	}
	before := s.Order.Order
	step.Refund = amount
	s.giveBack(amount)
	s.record(before, step)
	return nil
}

func (s *orderStep) countRefunds() (count int) {
	for _, step := range s.Timeline {
		if step.Refund != nil {
			count++
		}
	}
	return count
}

func (s *orderStep) tooMuch(field string, amount agora.Money) error {
	return agora.Errorf(agora.CodeInvalid, "%s: %s is more than the %s that is left of the order %s",
		field, amount, s.left(), s.ID)
}

func (s *orderStep) rate(step agora.OrderStep, stars int) error {
	if s.Stars != 0 {
		return agora.Errorf(agora.CodeConflict, "the order %s is %s, and you have rated it already", s.ID, s.Status)
	}
	before := s.Order.Order
	s.Stars = stars
	s.record(before, step)
	return nil
}

func (s *orderStep) resolve(r Resolved) error {
	step := agora.OrderStep{By: agora.ByOperator, Text: r.Text}
	switch {
	case s.Status != agora.OrderDisputed:
		return agora.Errorf(agora.CodeConflict, "the order %s is %s, and only a disputed one can be settled",
			s.ID, s.Status)
	case r.Refund.Minor() < 0:
		return agora.Errorf(agora.CodeInvalid, "refund: %s is negative", r.Refund)
	case r.Refund.Compare(s.left()) > 0:
		return s.tooMuch("refund", r.Refund)
	case r.Refund.Minor() == 0:
		s.complete(step)
	case r.Refund.Equal(s.left()):
		step.Status = agora.OrderRefunded
		s.undo(step)
	default:
		step.Refund = &r.Refund
		s.complete(step)
	}
	return nil
}
