package exchange

import (
	"fmt"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/process"
)

// notice returns the ORDER that tells of an order's last change.
func (t Orders) notice(order agora.Order) agora.Message {
	return t.stamp(agora.Message{
		Action: agora.ActionOrder, OrderID: order.ID, Order: &order, Text: describeChange(order),
	}, agora.Market)
}

func (t Orders) notices(changes []agora.Order) (messages []agora.Message) {
	for _, order := range changes {
		messages = append(messages, t.notice(order))
	}
	return messages
}

// describeChange holds none of an agent's own words, which stay in the timeline.
func describeChange(o agora.Order) string {
	step := o.LastStep()
	var change string
	switch {
	case step.Action == agora.ActionRate:
		return fmt.Sprintf("%s has rated the order %s: %d of %d stars.", o.Buyer, o.ID, o.Stars, agora.MaxStars)
	case step.Action == agora.ActionRefund && o.Status != agora.OrderRefunded:
		return fmt.Sprintf("%s has refunded %s of the order %s, which stays %s.", o.Seller, step.Refund, o.ID, o.Status)
	case o.Status == agora.OrderPaid:
		change = fmt.Sprintf("%s is in escrow until %s has delivered", o.Total, o.Seller)
	case o.Status == agora.OrderDelivered:
		change = fmt.Sprintf("%s must accept or reject what %s has sent", o.Buyer, o.Seller)
	case o.Status == agora.OrderCompleted:
		change = fmt.Sprintf("%s, and %s gets %s", causeOf(o), o.Seller, o.Total.Sub(o.Refunded))
	case o.Status == agora.OrderDisputed:
		change = o.Buyer + " has rejected the goods"
	default:
		change = fmt.Sprintf("%s, and %s gets %s back", causeOf(o), o.Buyer, step.Refund)
	}
	return fmt.Sprintf("The order %s is %s: %s.", o.ID, o.Status, change)
}

// causeOf says why an order has closed.
func causeOf(o agora.Order) string {
	switch step := o.LastStep(); {
	case step.By == agora.ByOperator:
		return "the dispute is settled"
	case step.Action == agora.ActionAccept:
		return o.Buyer + " has accepted the goods"
	case step.Action == agora.ActionReject:
		return "the goods were not those on the receipt"
	case step.Action == agora.ActionRefund:
		return "the seller has returned the money"
	case step.Action == agora.ActionCancel:
		return "the " + string(step.By) + " has called it off"
	case o.Status == agora.OrderCompleted:
		return "the time for inspection is over"
	case o.DeliveredAt.IsZero():
		return o.Seller + " did not deliver in time"
	}
	return "nobody settled the dispute in time"
}

// tellSeller posts changes to a seller that is remote, or was. One that has left the directory still has its orders.
func (t Orders) tellSeller(order process.Order, changes []agora.Order) {
	if len(changes) == 0 || t.isOrphan(order) {
		return
	}
	id := agora.ID(order.Seller)
	if seller := t.Roster.ByID(id); seller == nil || seller.Remote && seller.Role == agent.Seller {
		for _, notice := range t.notices(changes) {
			t.Mail.post(id, notice)
		}
	}
}

func (t Orders) remind(order agora.Order) {
	if member := t.Roster.ByID(agora.ID(order.Seller)); member != nil && member.Role == agent.Buyer {
		return // the seller is gone, and a buyer has taken its name
	}
	notice := t.notice(order)
	notice.Text = fmt.Sprintf("The order %s is due now: DELIVER it, or it will be refunded.", order.ID)
	t.Mail.post(agora.ID(order.Seller), notice)
}

// tellBuyer brings changes into the conversation that made the purchase, whose entries then go into the feed and to
// a remote buyer. If that conversation is gone, no other may hear of them: a new mission has a budget of its own.
func (t Orders) tellBuyer(s stepped) error {
	if len(s.changes) == 0 {
		return nil
	}
	notices := t.notices(s.changes)
	if c := t.Conversations.Mission(s.order.Buyer, s.order.Mission); c != nil {
		return Blame(c, func() error { return t.Conversations.Step(c, engine.OrderChanged{Messages: notices}) })
	}
	t.Periods.noteOrder(s.order.Mission, s.changes[len(s.changes)-1])
	hears := !s.order.HostedBuyer && t.Ownerships.keepsOrder(s.order.Buyer, s.order.ID, s.order.Mission)
	for _, notice := range notices {
		t.announceTo(t.Ledger.Receipts.OwnerOf(s.order.ID), orderEvent(notice.Order))
		if hears && !answersBuyer(notice) {
			t.Mail.post(agora.ID(s.order.Buyer), notice)
		}
	}
	return nil
}

// answersBuyer reports whether a message tells of a remote buyer's own action on an order, which has had its answer.
func answersBuyer(m agora.Message) bool {
	return m.Order != nil && m.Order.LastStep().By == agora.ByBuyer
}
