package engine

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// The triggers that tell a flow of its orders. Each fires only if the flow has a transition for it.
const (
	OrderDelivered = "order_delivered"
	OrderCompleted = "order_completed"
	// OrderRefunded also fires for a partial refund and for a cancellation.
	OrderRefunded = "order_refunded"
)

// OrderChanged brings the market's ORDER messages. It is the one event that a finished conversation takes.
type OrderChanged struct{ Messages []agora.Message }

// OrderTrigger is a trigger with the order that it is about.
type OrderTrigger struct {
	Trigger string `json:"trigger"`
	Order   string `json:"order"`
	Seller  string `json:"seller"`
}

func (o OrderChanged) apply(s *step) error {
	s.hearAll(o.Messages, agora.Message{})
	return nil
}

// noteLater records what became of the orders of a finished conversation. Its state and its reason stay.
func (o OrderChanged) noteLater(c *Conversation) (effects Effects) {
	for _, m := range o.Messages {
		effects.Entries = append(effects.Entries, Said(m))
		c.noteOrder(*m.Order)
	}
	c.countGoals()
	return effects
}

// noteOrder keeps an order's record and the spending up to date, and returns the record as it was.
func (c *Conversation) noteOrder(order agora.Order) (was OrderRecord) {
	i := slices.IndexFunc(c.Orders, func(o OrderRecord) bool { return o.ID == order.ID })
	if i < 0 {
		i, c.Orders = len(c.Orders), append(c.Orders, OrderRecord{})
	}
	was = c.Orders[i]
	c.Orders[i], c.Spent = RecordOf(order), c.Spent.Sub(order.Refunded.Sub(was.Refunded))
	return was
}

func (s *step) hearOrder(order agora.Order) {
	was := s.noteOrder(order)
	moved, refunded := order.Status != was.Status, !order.Refunded.Equal(was.Refunded)
	if moved && s.Remote {
		s.keepNews(order)
	}
	if refunded || moved && order.Status.Undone() {
		s.queueTrigger(OrderRefunded, order)
	}
	switch {
	case !moved:
	case order.Status == agora.OrderDelivered:
		s.queueTrigger(OrderDelivered, order)
		if s.Remote {
			s.wake()
		}
	case order.Status == agora.OrderCompleted:
		s.queueTrigger(OrderCompleted, order)
		s.goOn()
	case order.Status.Undone():
		s.reconsider()
		s.goOn()
	}
}

// keepNews notes a new status that would have ended a WAIT, since one may be on its way.
func (s *step) keepNews(order agora.Order) {
	s.OrderNews = without(s.OrderNews, func(id *string) bool { return *id == order.ID })
	endsWait := order.Status == agora.OrderDelivered || !order.Status.Open()
	if endsWait && !s.sleeping() && order.LastStep().By != agora.ByBuyer {
		s.OrderNews = append(s.OrderNews, order.ID)
	}
}

func (s *step) queueTrigger(trigger string, order agora.Order) {
	if slices.ContainsFunc(s.flow.spec.Transitions, func(t Transition) bool { return t.Trigger == trigger }) {
		s.OrderTriggers = append(slices.Clip(s.OrderTriggers), OrderTrigger{trigger, order.ID, order.Seller})
	}
}

func (s *step) fireOrderTrigger() error {
	s.LastOrder, s.OrderTriggers = s.OrderTriggers[0], s.OrderTriggers[1:]
	return s.interrupt([]Callback{{Trigger: s.LastOrder.Trigger}})
}

// wake ends a WAIT.
func (s *step) wake() {
	if s.sleeping() {
		s.Round.Until = agora.Earliest(s.Round.Until, s.Now)
	}
}

// reconsider takes back what a hosted buyer has decided while it counted on goods that will not come.
func (s *step) reconsider() {
	s.wake()
	s.Fruitless = 0
	switch {
	case s.Remote:
	case s.Round != nil:
		s.Round.Leaving, s.Round.Unsure = false, true
	case s.Due && s.Computing == nil && len(s.ToolCalls) == 0:
		s.Attempt++
	}
}

// goOn lets the flow see that an order has closed. If others are open, the round may wait again.
func (s *step) goOn() {
	if s.TimeoutHeld {
		s.TimeoutAt, s.TimeoutHeld = s.flow.states[s.State].timeoutAt(s.Now), false
	}
	if s.sleeping() && (s.Remote || !s.hasOpenOrders() && s.isCovered()) {
		s.wake()
	}
	switch {
	case s.Round != nil:
		s.Round.ForGoods, s.Round.Fruitful = false, true
	case !s.Due && s.Firing == "" && !s.Ending.isLimit():
		s.Round = &Round{Sent: true, Fruitful: true}
	}
}

// awaitsGoods reports whether the conversation goes on once one of its orders has closed or a bid is decided.
func (c *Conversation) awaitsGoods() bool { return c.live() && c.Round != nil && c.Round.ForGoods }

// isCovered reports whether there is nothing left to buy.
func (c *Conversation) isCovered() bool {
	receipts, _ := c.Committed()
	return !slices.Contains(agora.Progress(c.Mandate.Goals, receipts), false)
}

// mustAwaitGoods reports whether a round that is over has to wait for orders before the flow goes on. A flow that
// was written for instant sales then sees the goals as it would there, and no plan is spent on waiting.
func (s *step) mustAwaitGoods() bool {
	switch round := s.Round; {
	case !s.hasOpenOrders() || s.Holding():
		return false
	case s.Remote && round.Leaving:
		return false // nobody would be there to accept the goods
	case round.Leaving || s.limitReached() != "":
		return true
	case !s.Remote && !round.Fruitful:
		return true
	}
	return s.isCovered()
}

// defersTimeout reports whether the state's timeout must wait, because the buyer has done all that it can.
func (s *step) defersTimeout() bool {
	return s.awaitsGoods() || (s.hasOpenOrders() || len(s.Bids) > 0) && s.isCovered()
}

// goodsDueBy returns when the wait for goods is over at the latest, or the zero time.
func (c *Conversation) goodsDueBy() time.Time {
	if first := c.firstOpenOrder(); first != nil && c.awaitsGoods() {
		return agora.Earliest(first.NextStepAt, c.auctionsCloseAt(), c.deadlineAt())
	}
	if c.awaitsGoods() {
		return agora.Earliest(c.auctionsCloseAt(), c.deadlineAt())
	}
	return time.Time{}
}

// orderVariables are those that escrow adds. An agent's own variables of the same names hide them.
var orderVariables = map[string]func(*Conversation) any{
	"refunded":    func(c *Conversation) any { return refundsOf(c.Orders).Decimal() },
	"openOrders":  func(c *Conversation) any { return c.countOpenOrders() },
	"order":       func(c *Conversation) any { return c.LastOrder.Order },
	"orderSeller": func(c *Conversation) any { return c.LastOrder.Seller },
}

// OrderVariables returns the names of the variables that the engine also provides under escrow.
func OrderVariables() []string { return []string{"refunded", "openOrders", "order", "orderSeller"} }
