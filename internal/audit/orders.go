package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// checkOrderedAsPaid compares a receipt with its order, if it has one.
func (a *audit) checkOrderedAsPaid(row ledger.ReceiptRow, receipt agora.Receipt) {
	order, found := a.orders[receipt.ID]
	switch {
	case !found:
	case order.Number != row.Seq || order.Mission != row.Mission ||
		order.Buyer != receipt.Buyer || order.Seller != receipt.Seller:
		a.violation(Order, "the order %s has another buyer or seller than its receipt", order.ID)
	case !order.Total.Equal(receipt.Total) || agora.ListItems(order.Items) != agora.ListItems(receipt.Items):
		a.violation(Order, "the order %s has other goods or another total than its receipt", order.ID)
	case !order.DeliveryAt.Equal(cmp.Or(receipt.DeliveryAt, receipt.At)):
		a.violation(Order, "the order %s is due at another time than its receipt says", order.ID)
	}
}

func (a *audit) checkOrders() {
	for _, stored := range a.processes {
		order, ok := stored.state.(process.Order)
		if !ok {
			continue
		}
		a.checkOrderFiling(stored.Row, order)
		a.checkOrderMoney(order)
		a.checkTimeline(order)
	}
}

// checkOrderFiling compares an order with the columns by which its parties, lists and timers find it.
func (a *audit) checkOrderFiling(row process.Row, order process.Order) {
	h := order.Header()
	if row.Number != h.Number || row.Mission != h.Mission || row.Agent != h.Agent ||
		row.Seller != agora.ID(order.Seller) || row.Status != string(order.Status) {
		a.violation(Order, "the order %s is filed under another buyer, seller or status than its own", order.ID)
	}
	switch {
	case order.Status.Open() && (row.Wake.IsZero() || row.Wake.After(asStored(order.NextStepAt))):
		a.violation(Order, "the order %s is %s, and has no timer that ends it in time", order.ID, order.Status)
	case !row.Wake.Equal(asStored(h.Wake)) || !row.Due.Equal(asStored(h.Due)):
		a.violation(Order, "the order %s has other timers than it needs", order.ID)
	}
}

// asStored rounds a time up to the microsecond, as a column does.
func asStored(at time.Time) time.Time { return at.Add(time.Microsecond - 1).Truncate(time.Microsecond) }

// checkOrderMoney checks that an order's money and goods are where its status says.
func (a *audit) checkOrderMoney(order process.Order) {
	escrow, found := a.ledger.Escrows[order.Number]
	if !found {
		a.violation(Escrow, "the order %s has no escrow", order.ID)
		return
	}
	if escrow.Held != 0 && !order.Status.Open() || escrow.PaidOut != 0 && order.Status != agora.OrderCompleted {
		a.violation(Escrow, "the order %s is %s, and has %s in escrow and %s paid out",
			order.ID, order.Status, a.money(escrow.Held), a.money(escrow.PaidOut))
	}
	if refunded := a.ledger.Refunded[order.Number]; order.Refunded.Minor() != refunded {
		a.violation(Escrow, "the order %s shows %s refunded, and the ledger %s",
			order.ID, order.Refunded, a.money(refunded))
	}
	switch neverLeft := order.Status.Undone() && !hasBeen(order, agora.OrderDelivered); {
	case neverLeft && !escrow.Restocked:
		a.violation(Stock, "the order %s ended without a delivery, and its goods are not back in stock", order.ID)
	case !neverLeft && escrow.Restocked:
		a.violation(Stock, "the goods of the order %s are back in stock, though they were or may yet be delivered",
			order.ID)
	}
}

func hasBeen(order process.Order, status agora.OrderStatus) bool {
	return slices.ContainsFunc(order.Timeline, func(step agora.OrderStep) bool { return step.Status == status })
}

// checkOrderRecords compares what a conversation shows of its orders with the orders of its mission's receipts.
func (a *audit) checkOrderRecords(c *engine.Conversation, receipts []agora.Receipt) {
	var records []engine.OrderRecord
	for _, receipt := range receipts {
		if order, found := a.orders[receipt.ID]; found {
			records = append(records, engine.RecordOf(order.Order))
		}
	}
	same := func(x, y engine.OrderRecord) bool {
		return x.ID == y.ID && x.Seller == y.Seller && x.Status == y.Status && x.Refunded.Equal(y.Refunded) &&
			x.LateAt.Equal(y.LateAt) && x.NextStepAt.Equal(y.NextStepAt)
	}
	if !slices.EqualFunc(c.Orders, records, same) {
		a.violation(Order, "the conversation of %s shows its orders otherwise than they stand", c.Agent)
	}
}
