package agora

import (
	"slices"
	"time"
)

// Escrow holds the times, all in market time, of an agora on which a purchase opens an order.
type Escrow struct {
	// InspectionTime is how long a buyer has to accept or reject a delivery. Silence accepts it.
	InspectionTime time.Duration `json:"inspectionTime"`
	// DeliveryGrace is how long after its DeliveryAt an order that was not delivered is refunded.
	DeliveryGrace time.Duration `json:"deliveryGrace"`
	// DisputeTimeout is how long a dispute stays open before it is refunded.
	DisputeTimeout time.Duration `json:"disputeTimeout"`
}

// OrderStatus says how far an order has come.
type OrderStatus string

// The statuses. The money is in escrow while an order is paid, delivered or disputed.
const (
	OrderPaid      OrderStatus = "paid"
	OrderDelivered OrderStatus = "delivered"
	OrderDisputed  OrderStatus = "disputed"
	OrderCompleted OrderStatus = "completed"
	OrderCancelled OrderStatus = "cancelled"
	OrderRefunded  OrderStatus = "refunded"
)

// OrderStatuses returns every status.
func OrderStatuses() []OrderStatus {
	return []OrderStatus{OrderPaid, OrderDelivered, OrderDisputed, OrderCompleted, OrderCancelled, OrderRefunded}
}

// Open reports whether an order with this status has yet to end.
func (s OrderStatus) Open() bool { return s == OrderPaid || s == OrderDelivered || s == OrderDisputed }

// Undone reports whether the buyer has all of its money back, so that the goods count toward no goal.
func (s OrderStatus) Undone() bool { return s == OrderCancelled || s == OrderRefunded }

// Party says who has moved an order on.
type Party string

// The parties. The market acts when a time runs out, and the operator when it settles a dispute.
const (
	ByBuyer    Party = "buyer"
	BySeller   Party = "seller"
	ByMarket   Party = "market"
	ByOperator Party = "operator"
)

// MaxStars is the best rating. The worst is 1.
const MaxStars = 5

// Order is a purchase from its payment until its money has gone to the seller or back to the buyer.
// Its amounts are in the agora's currency, and its times are market time.
type Order struct {
	// ID is that of its receipt.
	ID     string      `json:"id"`
	Status OrderStatus `json:"status"`
	Buyer  string      `json:"buyer"`
	Seller string      `json:"seller"`
	// Items and Total are those of the receipt. Refunded is the part of Total that has gone back.
	Items    []Item `json:"items"`
	Total    Money  `json:"total"`
	Refunded Money  `json:"refunded"`
	// DeliveryAt is when the goods were promised.
	DeliveryAt time.Time `json:"deliveryAt"`
	// Delivered is what the seller has delivered, at DeliveredAt.
	Delivered   []Item    `json:"delivered,omitempty"`
	DeliveredAt time.Time `json:"deliveredAt,omitzero"`
	// Stars is the buyer's rating, or 0.
	Stars int `json:"stars,omitempty"`
	// NextStatus is what an open order becomes at NextStepAt, unless somebody acts before.
	NextStatus OrderStatus `json:"nextStatus,omitempty"`
	NextStepAt time.Time   `json:"nextStepAt,omitzero"`
	// Timeline has every change, beginning with the payment.
	Timeline []OrderStep `json:"timeline"`
}

// OrderStep is one change to an order.
type OrderStep struct {
	At time.Time `json:"at"`
	By Party     `json:"by"`
	// Action is the buyer's or the seller's.
	Action Action `json:"action,omitempty"`
	// Status is the order's afterwards.
	Status OrderStatus `json:"status"`
	// Refund is what went back in this step.
	Refund *Money `json:"refund,omitempty"`
	// Text is in the words of whoever acted.
	Text string `json:"text,omitempty"`
}

// LastStep returns the latest change.
func (o Order) LastStep() OrderStep {
	if len(o.Timeline) == 0 {
		return OrderStep{}
	}
	return o.Timeline[len(o.Timeline)-1]
}

// DeliveredAsOrdered reports whether the delivered items are those on the receipt, no more and no fewer.
// A delivery may split a line, and may leave out details such as a SKU, but must not contradict them.
func (o Order) DeliveredAsOrdered() bool {
	missing, surplus := slices.Clone(o.Items), slices.Clone(o.Delivered)
	sameWare := func(ordered, delivered Item) bool { return ordered.Key() == delivered.Key() && ordered.Is(delivered) }
	// Exact pairs go first, so that a vague item does not take the line of an exact one.
	for _, fits := range []func(ordered, delivered Item) bool{sameWare, Item.Is} {
		for d := range surplus {
			for m := range missing {
				units := min(surplus[d].Quantity, missing[m].Quantity)
				if units > 0 && fits(missing[m], surplus[d]) {
					surplus[d].Quantity -= units
					missing[m].Quantity -= units
				}
			}
		}
	}
	return countUnits(missing)+countUnits(surplus) == 0
}
