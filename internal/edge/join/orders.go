package join

import (
	"context"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// orders is what a buyer keeps to do for its orders what the server does for a hosted buyer's. It answers a delivery as
// soon as it hears of it. Since a message can be lost, it also asks for its STATUS before each wait.
type orders struct {
	// heard holds the length of each order's timeline, as far as the conversation has heard it.
	heard map[string]int
	// verdicts holds the ACCEPT or REJECT that awaits its answer, by order.
	verdicts map[string]agora.Message
	// post sends a message and does not wait for its answer.
	post func(agora.Message) error
	// wake, if set, ends the wait for goods.
	wake func()
	// owesLeave says that a LEAVE was kept back, since it would have ended the mission before the goods came.
	owesLeave bool
}

func (b *buyer) hasOpenOrders() bool {
	return slices.ContainsFunc(b.conversation.Orders, func(o engine.OrderRecord) bool { return o.Status.Open() })
}

// isNews reports whether the conversation has an order, and has yet to hear of its latest change.
func (b *buyer) isNews(order agora.Order) bool {
	own := slices.ContainsFunc(b.conversation.Orders, func(o engine.OrderRecord) bool { return o.ID == order.ID })
	return own && len(order.Timeline) > max(b.orders.heard[order.ID], 1)
}

// overhearOrder takes an ORDER, or the refusal of a verdict.
func (b *buyer) overhearOrder(m agora.Message) error {
	if m.ReplyTo == b.orders.verdicts[m.OrderID].ID && m.Code != agora.CodeRateLimited {
		delete(b.orders.verdicts, m.OrderID)
	}
	if m.Order == nil || len(m.Order.Timeline) < 2 {
		return nil
	}
	b.notices = append(b.notices, m)
	if b.orders.wake != nil {
		b.orders.wake()
	}
	_, judged := b.orders.verdicts[m.OrderID]
	if judged || m.Order.Status != agora.OrderDelivered {
		return nil
	}
	return b.orders.post(b.judge(*m.Order))
}

// judge returns the verdict on a delivery, which the caller must send.
func (b *buyer) judge(order agora.Order) agora.Message {
	verdict := agora.Message{ID: b.post.newID(), Action: agora.ActionAccept, OrderID: order.ID}
	if !order.DeliveredAsOrdered() {
		verdict.Action, verdict.Text = agora.ActionReject, "These are not the goods on the receipt."
	}
	b.Logger.Info("sending", "action", verdict.Action, "order", order.ID)
	b.orders.verdicts[order.ID] = verdict
	return verdict
}

// hearOrder brings a change into the conversation, unless that has it already.
func (b *buyer) hearOrder(ctx context.Context, notice agora.Message) error {
	if !b.isNews(*notice.Order) {
		return nil
	}
	b.orders.heard[notice.OrderID] = len(notice.Order.Timeline)
	if notice.Now.After(b.clock.now()) {
		b.clock.set(notice.Now)
	}
	return b.step(ctx, engine.OrderChanged{Messages: []agora.Message{notice}})
}

// checkOrders asks how the orders stand, answers each delivery, and adds what has changed to the notices.
func (b *buyer) checkOrders(ctx context.Context) error {
	mission, err := b.status(ctx, b.handleUnsolicited)
	if err != nil || mission == nil {
		return err
	}
	for _, order := range mission.Orders {
		if b.isNews(order) {
			b.notices = append(b.notices, agora.Message{
				Action: agora.ActionOrder, From: agora.Market, OrderID: order.ID, Order: &order, Now: b.clock.now(),
			})
		}
		if order.Status != agora.OrderDelivered {
			continue
		}
		if err := b.settle(ctx, order); err != nil {
			return err
		}
	}
	return nil
}

// settle sees to it that a delivery has had its verdict. One that is on its way is repeated, and not made anew.
func (b *buyer) settle(ctx context.Context, order agora.Order) error {
	answered := slices.ContainsFunc(b.notices, func(m agora.Message) bool {
		return m.Order != nil && m.OrderID == order.ID && len(m.Order.Timeline) > len(order.Timeline)
	})
	if answered {
		return nil
	}
	verdict, judged := b.orders.verdicts[order.ID]
	if !judged {
		verdict = b.judge(order)
		if err := b.orders.post(verdict); err != nil {
			return err
		}
	}
	reply, err := b.post.awaitReply(ctx, verdict, b.handleUnsolicited)
	if err != nil {
		return err
	}
	delete(b.orders.verdicts, order.ID)
	if reply.Action == agora.ActionError && reply.Code != agora.CodeConflict {
		return b.turnedAway(reply)
	}
	return b.overhearOrder(reply)
}

// awaitGoods sleeps until an order changes, or one of the conversation's own timers is due.
func (b *buyer) awaitGoods(ctx context.Context) error {
	if err := b.checkOrders(ctx); err != nil || len(b.notices) > 0 {
		return err
	}
	now, own, until := b.clock.now(), b.conversation.Timers().Wake, b.conversation.Summary().WakesAt
	if !until.After(now) && (own.IsZero() || own.After(now)) {
		until = now.Add(time.Second) // the market is about to end the order
	}
	// A verdict may overtake a WAIT that has to be repeated, and the market then has no news to end that for.
	asleep, wake := context.WithCancel(ctx)
	b.orders.wake = wake
	err := b.waitUntil(asleep, until)
	woken := asleep.Err() != nil
	b.orders.wake = nil
	wake()
	switch {
	case woken:
		return ctx.Err()
	case err != nil:
		return err
	}
	return b.step(ctx, engine.Tick{})
}

// catchUp hears what became of the orders of a mission that the market has ended, as it does on the last acceptance.
func (b *buyer) catchUp(ctx context.Context) error {
	if !b.hasOpenOrders() {
		return nil
	}
	if err := b.checkOrders(ctx); err != nil {
		return err
	}
	for _, notice := range b.notices {
		if notice.Action != agora.ActionOrder {
			continue
		}
		if err := b.hearOrder(ctx, notice); err != nil {
			return err
		}
	}
	if b.conversation.State == engine.Success {
		b.closed = ""
	}
	return nil
}
