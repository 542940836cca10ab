package engine

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
)

// OrderRecord is what a conversation keeps of the order for one of its receipts. A receipt without one was final.
type OrderRecord struct {
	ID       string            `json:"id"`
	Seller   string            `json:"seller"`
	Status   agora.OrderStatus `json:"status"`
	Refunded agora.Money       `json:"refunded"`
	// LateAt is when the goods came, if that was after the time on the receipt.
	LateAt time.Time `json:"lateAt,omitzero"`
	// NextStepAt is when an open order ends by itself.
	NextStepAt time.Time `json:"nextStepAt,omitzero"`
}

// RecordOf returns what a conversation keeps of an order.
func RecordOf(order agora.Order) OrderRecord {
	record := OrderRecord{
		ID: order.ID, Seller: order.Seller, Status: order.Status,
		Refunded: order.Refunded, NextStepAt: order.NextStepAt,
	}
	if order.DeliveredAt.After(order.DeliveryAt) {
		record.LateAt = order.DeliveredAt
	}
	return record
}

// Accepted returns the receipts that count toward goals, each less its refunds. Under escrow they
// are those of completed orders.
func (s Summary) Accepted() []agora.Receipt { return netReceipts(s.Receipts, s.Orders, isCompleted) }

// Accepted is like [Summary.Accepted].
func (c *Conversation) Accepted() []agora.Receipt {
	return netReceipts(c.Receipts, c.Orders, isCompleted)
}

// Purchases returns the receipts of the goods that the buyer has or can expect, each less its refunds.
func (c *Conversation) Purchases() []agora.Receipt {
	return netReceipts(c.Receipts, c.Orders, func(status agora.OrderStatus) bool { return !status.Undone() })
}

// Covered says for each goal whether it will be met if every open order is completed.
func (c *Conversation) Covered() []bool {
	if !c.hasOpenOrders() {
		return c.Met
	}
	return agora.Progress(c.Mandate.Goals, c.Purchases())
}

// Failures counts, by seller, the orders that ended with all of their money coming back.
func (c *Conversation) Failures() (bySeller map[string]int) {
	for _, order := range c.Orders {
		if !order.Status.Undone() {
			continue
		}
		if bySeller == nil {
			bySeller = map[string]int{}
		}
		bySeller[order.Seller]++
	}
	return bySeller
}

func isCompleted(status agora.OrderStatus) bool { return status == agora.OrderCompleted }

// netReceipts returns the receipts as their orders have left them, without those whose status does not count.
func netReceipts(receipts []agora.Receipt, orders []OrderRecord, counts func(agora.OrderStatus) bool) []agora.Receipt {
	if len(orders) == 0 {
		return receipts
	}
	byID := make(map[string]OrderRecord, len(orders))
	for _, order := range orders {
		byID[order.ID] = order
	}
	net := make([]agora.Receipt, 0, len(receipts))
	// Imported receipts come first and may repeat an id, so an order belongs to the last receipt with its own.
	for _, receipt := range slices.Backward(receipts) {
		order, found := byID[receipt.ID]
		delete(byID, receipt.ID)
		if !found {
			net = append(net, receipt)
		} else if counts(order.Status) {
			net = append(net, order.applyTo(receipt))
		}
	}
	slices.Reverse(net)
	return net
}

// applyTo dates a receipt by a late delivery, and takes a partial refund off its lines in proportion.
func (o OrderRecord) applyTo(receipt agora.Receipt) agora.Receipt {
	if !o.LateAt.IsZero() {
		receipt.DeliveryAt = o.LateAt
	}
	if o.Refunded.Minor() == 0 {
		return receipt
	}
	receipt.Total = receipt.Total.Sub(o.Refunded)
	var goods int64
	weights := make([]int64, len(receipt.Items))
	for i, item := range receipt.Items {
		if item.Total == nil {
			return receipt
		}
		weights[i] = max(item.Total.Minor(), 0)
		goods += weights[i]
	}
	receipt.Items = slices.Clone(receipt.Items)
	for i, minor := range allot.Share(max(goods-o.Refunded.Minor(), 0), weights) {
		receipt.Items[i].Total, receipt.Items[i].UnitPrice = inUnitsOf(receipt.Total, minor), nil
	}
	return receipt
}

// inUnitsOf returns some minor units of an amount's currency.
func inUnitsOf(amount agora.Money, minor int64) *agora.Money {
	money, exponent := new(agora.Money), amount.Decimal().Exponent()
	_ = money.UnmarshalText([]byte(decimal.New(minor, exponent).StringFixed(-exponent))) // it is a plain number
	return money
}

func (c *Conversation) hasOpenOrders() bool { return c.firstOpenOrder() != nil }

// firstOpenOrder returns the one that is the first to end by itself, or nil.
func (c *Conversation) firstOpenOrder() (first *OrderRecord) {
	for i := range c.Orders {
		order := &c.Orders[i]
		if order.Status.Open() && (first == nil || order.NextStepAt.Before(first.NextStepAt)) {
			first = order
		}
	}
	return first
}

func (c *Conversation) countOpenOrders() (open int) {
	for _, order := range c.Orders {
		if order.Status.Open() {
			open++
		}
	}
	return open
}

func refundsOf(orders []OrderRecord) (refunded agora.Money) {
	for _, order := range orders {
		refunded = refunded.Add(order.Refunded)
	}
	return refunded
}

// refunded returns nil for a conversation without orders, whose file has no such field.
func (c *Conversation) refunded() *agora.Money {
	if len(c.Orders) == 0 {
		return nil
	}
	return new(refundsOf(c.Orders))
}

// withOrdersSettled returns a file's summary as if its purchases had been final at their net prices.
// An order goes on only in the market and the mission that began it, so none may be open.
func (s Summary) withOrdersSettled() (Summary, error) {
	for _, order := range s.Orders {
		if !isCompleted(order.Status) && !order.Status.Undone() {
			return s, agora.Errorf(agora.CodeConflict,
				"the file's order %s is %s: import the conversation once its orders have ended", order.ID, order.Status)
		}
		if order.Refunded.Minor() < 0 {
			return s, agora.Errorf(agora.CodeInvalid, "the file's order %s has a negative refund", order.ID)
		}
	}
	s.Receipts, s.Orders = s.Accepted(), nil
	return s, nil
}
