package transcript

import (
	"fmt"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
)

// orderChange tells an order's last step.
func (s *Story) orderChange(o agora.Order) []string {
	step := o.LastStep()
	if o.Status == agora.OrderPaid && step.By == agora.ByMarket {
		return []string{fmt.Sprintf("      Order %s: %s is in escrow, and the goods are due %s",
			o.ID, o.Total, s.day(o.DeliveryAt))}
	}
	line := fmt.Sprintf("      Order %s: %s", o.ID, deedOn(o))
	if step.Refund != nil {
		line += fmt.Sprintf("; %s gets %s back", o.Buyer, step.Refund)
	}
	if o.Status == agora.OrderCompleted && step.Action != agora.ActionRate && step.Action != agora.ActionRefund {
		line += fmt.Sprintf("; %s is paid %s", o.Seller, o.Total.Sub(o.Refunded))
	}
	if step.Text == "" {
		return []string{line}
	}
	speakers := map[agora.Party]string{
		agora.ByBuyer: o.Buyer, agora.BySeller: o.Seller, agora.ByOperator: "The operator",
	}
	return []string{line, fmt.Sprintf("      %s: %q", speakers[step.By], step.Text)}
}

func deedOn(o agora.Order) string {
	switch step := o.LastStep(); {
	case step.Action == agora.ActionDeliver:
		return fmt.Sprintf("%s delivers %s to %s", o.Seller, goods(o.Delivered), o.Buyer)
	case step.Action == agora.ActionAccept:
		return o.Buyer + " accepts the goods"
	case step.Action == agora.ActionReject && o.Status == agora.OrderDisputed:
		return o.Buyer + " rejects the goods, and a dispute begins"
	case step.Action == agora.ActionReject:
		return o.Buyer + " rejects the goods"
	case step.Action == agora.ActionCancel && step.By == agora.ByBuyer:
		return o.Buyer + " cancels"
	case step.Action == agora.ActionCancel:
		return o.Seller + " cancels"
	case step.Action == agora.ActionRefund:
		return o.Seller + " gives a refund"
	case step.Action == agora.ActionRate:
		return fmt.Sprintf("%s gives %d of %d stars", o.Buyer, o.Stars, agora.MaxStars)
	case step.By == agora.ByOperator:
		return "the dispute is settled"
	case o.Status == agora.OrderCompleted:
		return "the time for inspection is over"
	case o.DeliveredAt.IsZero():
		return o.Seller + " has not delivered in time"
	}
	return "nobody has settled the dispute in time"
}

// fateOf says what has become of a receipt's order, or returns "" for an instant sale.
func fateOf(buyer executor.Summary, receipt agora.Receipt) string {
	i := slices.IndexFunc(buyer.Orders, func(o engine.OrderRecord) bool { return o.ID == receipt.ID })
	if i < 0 {
		return ""
	}
	order := buyer.Orders[i]
	fate := string(order.Status)
	if order.Status.Open() {
		fate += ", still in escrow"
	}
	if !order.Status.Undone() && order.Refunded.Minor() > 0 {
		fate += fmt.Sprintf(", %s refunded", order.Refunded)
	}
	return " (" + fate + ")"
}
