package process

import (
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// KindOrder is a purchase whose money is in escrow, or was.
const KindOrder Kind = "order"

// Order is open from its payment until its money has gone to the seller or back to the buyer. In each open
// status it has a time at which it ends by itself, so it needs neither party, nor the mission that began it.
type Order struct {
	agora.Order `json:"order"`
	Number      int64 `json:"number"`
	Mission     int64 `json:"mission"`
	// Owner is the id of the one that the buyer had at the purchase, if any.
	Owner string `json:"owner,omitempty"`
	// Terms are those of the moment of purchase. A reload does not change them.
	Terms agora.Escrow `json:"terms"`
	// HostedBuyer says that the market inspects the delivery for the buyer.
	HostedBuyer bool `json:"hostedBuyer,omitempty"`
	// NeededBy is the last time at which the goods serve a goal of a hosted buyer. The seller never sees it.
	NeededBy time.Time `json:"neededBy,omitzero"`
	// HostedSeller says that the server ran the seller at the purchase.
	HostedSeller bool `json:"hostedSeller,omitempty"`
	// Shipment is what a hosted seller has yet to deliver. The buyer never sees it.
	Shipment *Shipment `json:"shipment,omitempty"`
	// ReplyTimeout is set where the clock is simulated. Such a clock would reach a time limit at once, so it stands
	// still for this much real time, until ActBy, whenever somebody outside the server has to act.
	ReplyTimeout time.Duration `json:"replyTimeout,omitempty"`
	ActBy        time.Time     `json:"actBy,omitzero"`
	// Remind says that a remote seller, who cannot see a simulated clock, has yet to be told that the goods are due.
	Remind bool `json:"remind,omitempty"`
	// RemindLateAt is when to tell it once more, since its conduct may have it send the goods only then.
	RemindLateAt time.Time `json:"remindLateAt,omitzero"`
}

// Shipment is what a hosted seller delivers, and when.
type Shipment struct {
	At time.Time `json:"at"`
	// Items are nil for those on the receipt.
	Items []agora.Item `json:"items,omitempty"`
}

// Acted is an action of the order's own buyer or seller. The caller must have checked who sent it.
type Acted struct {
	By      agora.Party
	Message agora.Message
}

// Resolved settles a dispute: so much goes back to the buyer, and the rest to the seller.
type Resolved struct {
	Refund agora.Money
	Text   string
}

// Shipped is a hosted seller's delivery. The goods count as come at the shipment's time, since a timer
// that fires later, or a server that was down, is no fault of the seller's and must not cost the buyer its goal.
type Shipped struct{ Shipment }

func (Acted) isEvent()    {}
func (Shipped) isEvent()  {}
func (Resolved) isEvent() {}

// Refund gives money back to the buyer, out of escrow or else out of the seller's balance.
type Refund struct{ Amount agora.Money }

// Release pays the seller what is left in escrow.
type Release struct{}

// Restock returns goods that never left to the seller's stock.
type Restock struct{}

// Changed reports one change, after its effects on the ledger. Before is zero for a new order.
type Changed struct{ Before, After agora.Order }

// Remind tells a remote seller that the goods are due now.
type Remind struct{}

// Ship comes back as Shipped, if the hosted seller is still on the agora. It must be a step's last effect.
type Ship struct{ Shipment }

func (Refund) isEffect()  {}
func (Release) isEffect() {}
func (Restock) isEffect() {}
func (Changed) isEffect() {}
func (Remind) isEffect()  {}
func (Ship) isEffect()    {}

// OrderFor returns what the two parties see of a receipt's order, before it is Started.
func OrderFor(receipt agora.Receipt) agora.Order {
	order := agora.Order{
		ID: receipt.ID, Buyer: receipt.Buyer, Seller: receipt.Seller, Items: slices.Clone(receipt.Items),
		Total: receipt.Total, Refunded: receipt.Total.Sub(receipt.Total), DeliveryAt: receipt.DeliveryAt,
	}
	if order.DeliveryAt.IsZero() {
		order.DeliveryAt = receipt.At
	}
	// Goods are delivered under their own names, and a receipt's aliases would tell of the buyer's goals.
	for i := range order.Items {
		order.Items[i].Aliases = nil
	}
	return order
}

// Header gives an open order a timer for the first of: its shipment, its reminders, and its time limit.
func (o Order) Header() Header {
	h := Header{Key: Key{KindOrder, o.ID}, Number: o.Number, Agent: agora.ID(o.Buyer), Mission: o.Mission}
	if !o.Status.Open() {
		return h
	}
	h.Open, h.Wake, h.Due = true, agora.Earliest(o.NextStepAt, o.RemindLateAt), o.ActBy
	if o.Shipment != nil {
		h.Wake = agora.Earliest(h.Wake, o.Shipment.At)
	}
	if o.Remind {
		h.Wake = agora.Earliest(h.Wake, o.DeliveryAt)
	}
	return h
}

// Step also makes the changes that follow at once, such as a hosted buyer's acceptance of a delivery.
func (o Order) Step(event Event, at Moment) (State, []Effect, error) {
	s := &orderStep{Order: o, at: at}
	var err error
	switch event := event.(type) {
	case Started:
		s.start()
	case TimerFired:
		s.runTimers()
	case Acted:
		err = s.act(event.By, event.Message)
	case Shipped:
		s.deliver(event.Shipment, "")
	case Resolved:
		err = s.resolve(event)
	default:
		err = fmt.Errorf("an order does not take the event %T", event)
	}
	if err != nil {
		return o, nil, err
	}
	return s.Order, s.effects, nil
}

// orderStep is an order during one Step.
type orderStep struct {
	Order
	at      Moment
	effects []Effect
}

func (s *orderStep) start() {
	s.record(agora.Order{}, agora.OrderStep{By: agora.ByMarket, Status: agora.OrderPaid})
	if s.Remind && !s.DeliveryAt.After(s.at.Now) {
		s.Remind = false // the receipt says so
		s.awaitAction()
	}
	if s.Shipment != nil && !s.Shipment.At.After(s.at.Now) {
		s.deliver(*s.Shipment, "")
	}
}

// runTimers may find several due, as after a server was down. Goods that were shipped in time then still arrive.
func (s *orderStep) runTimers() {
	if !s.at.Wall.Before(s.ActBy) {
		s.ActBy = time.Time{}
	}
	switch now := s.at.Now; {
	case !s.Status.Open():
	case s.Shipment != nil && !s.Shipment.At.After(agora.Earliest(now, s.NextStepAt)):
		s.effects, s.Shipment = append(s.effects, Ship{*s.Shipment}), nil
	case s.NextStepAt.After(now):
		s.remindIfDue()
	case s.NextStatus == agora.OrderCompleted:
		s.complete(agora.OrderStep{By: agora.ByMarket})
	default:
		s.undo(agora.OrderStep{By: agora.ByMarket, Status: agora.OrderRefunded})
	}
}

func (s *orderStep) remindIfDue() {
	late := !s.RemindLateAt.IsZero() && !s.RemindLateAt.After(s.at.Now)
	if late {
		s.RemindLateAt = time.Time{}
	}
	if late || s.Remind && !s.DeliveryAt.After(s.at.Now) {
		s.effects, s.Remind = append(s.effects, Remind{}), false
		s.awaitAction()
	}
}

func (s *orderStep) awaitAction() {
	if s.ReplyTimeout > 0 {
		s.ActBy = s.at.Wall.Add(s.ReplyTimeout).UTC()
	}
}

// left is what has not been refunded.
func (s *orderStep) left() agora.Money { return s.Total.Sub(s.Refunded) }

// complete pays the seller what the step does not refund.
func (s *orderStep) complete(step agora.OrderStep) {
	before := s.Order.Order
	s.giveBack(step.Refund)
	s.effects, step.Status = append(s.effects, Release{}), agora.OrderCompleted
	s.record(before, step)
}

// undo gives the buyer all that is left.
func (s *orderStep) undo(step agora.OrderStep) {
	before := s.Order.Order
	step.Refund = new(s.left())
	s.giveBack(step.Refund)
	if before.Status == agora.OrderPaid {
		s.effects = append(s.effects, Restock{})
	}
	s.record(before, step)
}

func (s *orderStep) giveBack(amount *agora.Money) {
	if amount != nil && amount.Minor() > 0 {
		s.effects, s.Refunded = append(s.effects, Refund{*amount}), s.Refunded.Add(*amount)
	}
}

// record ends a change: it adds the step to the timeline, and enters the step's status.
func (s *orderStep) record(before agora.Order, step agora.OrderStep) {
	step.At = s.at.Now
	s.Timeline = append(slices.Clip(s.Timeline), step)
	if step.Status != s.Status {
		s.enter(step.Status)
	}
	s.effects = append(s.effects, Changed{before, s.Order.Order})
}

// enter sets the time limit of a status.
func (s *orderStep) enter(status agora.OrderStatus) {
	s.Status, s.ActBy = status, time.Time{}
	if status != agora.OrderPaid {
		s.Shipment, s.Remind, s.RemindLateAt = nil, false, time.Time{}
	}
	switch status {
	case agora.OrderPaid:
		s.NextStatus, s.NextStepAt = agora.OrderRefunded, s.DeliveryAt.Add(s.Terms.DeliveryGrace)
	case agora.OrderDelivered:
		s.NextStatus, s.NextStepAt = agora.OrderCompleted, s.at.Now.Add(s.Terms.InspectionTime)
		s.awaitAction()
	case agora.OrderDisputed:
		s.NextStatus, s.NextStepAt = agora.OrderRefunded, s.at.Now.Add(s.Terms.DisputeTimeout)
		s.awaitAction()
	default:
		s.NextStatus, s.NextStepAt = "", time.Time{}
	}
}
