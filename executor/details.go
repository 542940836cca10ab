package executor

import (
	"context"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/ledger"
)

// This file has what a person needs beside an approval or an order to decide on it. None of it is stored.

// ApprovalDetails is an approval with how things stand now.
type ApprovalDetails struct {
	agora.Approval
	// Offer has the shipping and the time of delivery. It is left out for a basket, and once it has been pruned.
	Offer *agora.Offer `json:"offer,omitempty"`
	// Remaining and OwnerLimit say what the buyer and its owner have left, with this purchase taken off.
	// They are set only while it is pending.
	Remaining  *agora.Budget   `json:"remaining,omitempty"`
	OwnerLimit *agora.Spending `json:"ownerLimit,omitempty"`
	// Obstacle says why a pending approval can only be refused.
	Obstacle string `json:"obstacle,omitempty"`
}

// ApprovalDetails is like Approval, and adds what a person needs to decide.
func (e *Executor) ApprovalDetails(ctx context.Context, agoraName, id string) (d ApprovalDetails, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return d, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		if err := checkApproval(ctx, t, id); err != nil {
			return err
		}
		d.Approval, err = t.Approvals.Get(id)
		if err != nil {
			return err
		}
		record, found := t.Ledger.Offers.Get(d.OfferID)
		if found && len(d.Offers) == 0 {
			d.Offer = &record.Offer
		}
		if d.Status != agora.Pending {
			return nil
		}
		if d.Owner != "" {
			d.OwnerLimit = new(t.Views.Spending(d.Owner))
		}
		d.Remaining, d.Obstacle, err = t.Approvals.Prospects(id)
		return err
	})
	return d, err
}

// OrderDetails is an order with its receipt, and with what follows from the two.
type OrderDetails struct {
	agora.Order
	Receipt *Sale `json:"receipt,omitempty"`
	// Refundable is the part of the total that has not gone back.
	Refundable agora.Money `json:"refundable"`
	// WrongGoods says that what was delivered is not what is on the receipt.
	WrongGoods bool `json:"wrongGoods,omitempty"`
}

// OrderDetails is like Order, and adds what a person needs to settle a dispute.
func (e *Executor) OrderDetails(ctx context.Context, agoraName, id string) (d OrderDetails, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return d, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		if err := checkOrder(ctx, t, id); err != nil {
			return err
		}
		d.Order, err = t.Orders.Get(id)
		if err != nil {
			return err
		}
		d.Refundable = d.Total.Sub(d.Refunded)
		d.WrongGoods = !d.DeliveredAt.IsZero() && !d.DeliveredAsOrdered()
		sales := t.Ledger.Receipts.Find(ledger.Filter{}, ledger.ReceiptNumber(d.ID)-1, 1)
		if len(sales) > 0 && sales[0].ID == d.ID {
			d.Receipt = new(saleOf(t, sales[0]))
		}
		return nil
	})
	return d, err
}
