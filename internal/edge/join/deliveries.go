package join

import (
	"context"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/conduct"
)

// delivery is what a seller has yet to send for an order, and when.
type delivery struct {
	order string
	at    time.Time
	// items are nil for those on the receipt.
	items []agora.Item
}

// noteOrder keeps the deliveries, and the count of sales, in step with an order.
func (s *seller) noteOrder(order agora.Order) error {
	s.deliveries = slices.DeleteFunc(s.deliveries, func(d delivery) bool { return d.order == order.ID })
	if order.Status.Undone() && order.DeliveredAt.IsZero() {
		return s.sales.takeBack(order)
	}
	// The server's seed is not known here.
	outcome := conduct.Draw(s.Agent.Conduct, 0, s.Agent.Name, order.ID)
	if order.Status != agora.OrderPaid || outcome.Never {
		return nil
	}
	next := delivery{order.ID, order.DeliveryAt.Add(outcome.Delay), outcome.Items(order)}
	place, _ := slices.BinarySearchFunc(s.deliveries, next.at, func(d delivery, at time.Time) int {
		return d.at.Compare(at)
	})
	s.deliveries = slices.Insert(s.deliveries, place, next)
	return nil
}

// recallOrders asks for the open orders, whose messages may have been handled before a restart.
func (s *seller) recallOrders(ctx context.Context) error {
	if s.Agora.Rules.Escrow == nil {
		return nil
	}
	for after := ""; ; {
		status := agora.Message{ID: s.post.newID(), Action: agora.ActionStatus, After: after}
		reply, err := s.post.request(ctx, status, s.hear)
		if err != nil {
			return err
		}
		s.clock.set(reply.Now)
		for _, order := range reply.Orders {
			if err := s.noteOrder(order); err != nil {
				return err
			}
			after = order.ID
		}
		if reply.More == 0 || len(reply.Orders) == 0 {
			return nil
		}
	}
}

func (s *seller) hasDeliveryDue() bool {
	return len(s.deliveries) > 0 && !s.deliveries[0].at.After(s.clock.now())
}

// nextDelivery returns a channel that fires when one is due. A simulated clock sends an ORDER then instead.
func (s *seller) nextDelivery() <-chan time.Time {
	if len(s.deliveries) == 0 || s.Agora.Rules.Simulated() {
		return nil
	}
	return time.After(s.deliveries[0].at.Sub(s.clock.now()))
}

// deliverNext waits for the answer, so that the DELIVER is repeated until the market has it.
func (s *seller) deliverNext(ctx context.Context) error {
	next := s.deliveries[0]
	deliver := agora.Message{ID: s.post.newID(), Action: agora.ActionDeliver, OrderID: next.order, Items: next.items}
	reply, err := s.post.request(ctx, deliver, s.hear)
	if err != nil {
		return err
	}
	s.deliveries = slices.DeleteFunc(s.deliveries, func(d delivery) bool { return d.order == next.order })
	// A buyer may turn late goods away, which puts them back in stock.
	if reply.Action == agora.ActionError || reply.Order != nil && reply.Order.Status.Undone() {
		return s.hear(reply)
	}
	s.Logger.Info("delivered", "order", next.order)
	return nil
}
