package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// move is a step of a timeline, without the status that it leaves.
type move struct {
	by     agora.Party
	action agora.Action
	to     agora.OrderStatus
}

// allowedMoves is the life of an order as the guide draws it, by the status before each step.
// It shares nothing with the code that makes the steps, since it is to check that code.
var allowedMoves = map[agora.OrderStatus][]move{
	"": {{agora.ByMarket, "", agora.OrderPaid}},
	agora.OrderPaid: {
		{agora.BySeller, agora.ActionDeliver, agora.OrderDelivered},
		{agora.BySeller, agora.ActionCancel, agora.OrderCancelled},
		{agora.ByBuyer, agora.ActionCancel, agora.OrderCancelled},
		{agora.BySeller, agora.ActionRefund, agora.OrderPaid},
		{agora.BySeller, agora.ActionRefund, agora.OrderRefunded},
		{agora.ByMarket, "", agora.OrderRefunded},
	},
	agora.OrderDelivered: {
		{agora.ByBuyer, agora.ActionAccept, agora.OrderCompleted},
		{agora.ByBuyer, agora.ActionReject, agora.OrderDisputed},
		{agora.ByBuyer, agora.ActionReject, agora.OrderRefunded},
		{agora.BySeller, agora.ActionRefund, agora.OrderDelivered},
		{agora.BySeller, agora.ActionRefund, agora.OrderRefunded},
		{agora.ByMarket, "", agora.OrderCompleted},
	},
	agora.OrderDisputed: {
		{agora.ByBuyer, agora.ActionAccept, agora.OrderCompleted},
		{agora.BySeller, agora.ActionRefund, agora.OrderDisputed},
		{agora.BySeller, agora.ActionRefund, agora.OrderRefunded},
		{agora.ByOperator, "", agora.OrderCompleted},
		{agora.ByOperator, "", agora.OrderRefunded},
		{agora.ByMarket, "", agora.OrderRefunded},
	},
	agora.OrderCompleted: {
		{agora.BySeller, agora.ActionRefund, agora.OrderCompleted},
		{agora.BySeller, agora.ActionRefund, agora.OrderRefunded},
		{agora.ByBuyer, agora.ActionRate, agora.OrderCompleted},
	},
	agora.OrderCancelled: {{agora.ByBuyer, agora.ActionRate, agora.OrderCancelled}},
	agora.OrderRefunded:  {{agora.ByBuyer, agora.ActionRate, agora.OrderRefunded}},
}

// checkTimeline plays an order's steps again, and compares the outcome with the order and the ledger.
func (a *audit) checkTimeline(order process.Order) {
	var status, next agora.OrderStatus
	var limit time.Time
	for _, step := range order.Timeline {
		if !slices.Contains(allowedMoves[status], move{step.By, step.Action, step.Status}) {
			a.violation(Order, "the %s has taken the order %s from %s to %s, which it cannot",
				step.By, order.ID, cmp.Or(status, "its purchase"), step.Status)
			return
		}
		if step.By == agora.ByMarket && step.At.Before(limit) {
			a.violation(Order, "the market has ended the order %s before its time", order.ID)
		}
		a.checkInspection(order, status, step)
		if step.Status != status {
			status = step.Status
			next, limit = timeLimit(order, step)
		}
	}
	switch {
	case status != order.Status:
		a.violation(Order, "the order %s is %s, and its timeline ends in %q", order.ID, order.Status, status)
	case next != order.NextStatus || !limit.Equal(order.NextStepAt):
		a.violation(Order, "the order %s is %s, and has another time limit than its terms give", order.ID, status)
	case hasBeen(order, agora.OrderDelivered) == order.DeliveredAt.IsZero():
		a.violation(Order, "the order %s and its timeline differ on whether it was delivered", order.ID)
	}
	a.checkRefundSteps(order)
}

// timeLimit returns what an order becomes by itself, and when, after the step that gave it a status.
func timeLimit(order process.Order, entered agora.OrderStep) (agora.OrderStatus, time.Time) {
	switch entered.Status {
	case agora.OrderPaid:
		return agora.OrderRefunded, order.DeliveryAt.Add(order.Terms.DeliveryGrace)
	case agora.OrderDelivered:
		return agora.OrderCompleted, entered.At.Add(order.Terms.InspectionTime)
	case agora.OrderDisputed:
		return agora.OrderRefunded, entered.At.Add(order.Terms.DisputeTimeout)
	}
	return "", time.Time{}
}

// checkInspection checks the two judgements of a delivery that are the market's own.
func (a *audit) checkInspection(order process.Order, before agora.OrderStatus, step agora.OrderStep) {
	if before != agora.OrderDelivered {
		return
	}
	switch right := order.DeliveredAsOrdered(); {
	case step.Action == agora.ActionReject && right != (step.Status == agora.OrderDisputed):
		a.violation(Order, "a REJECT has made the order %s %s, which does not fit the goods that came",
			order.ID, step.Status)
	case order.HostedBuyer && right != (step.Status == agora.OrderCompleted):
		a.violation(Order, "the hosted buyer of the order %s has misjudged the goods that came", order.ID)
	}
}

// checkRefundSteps finds each refund of the timeline in the ledger, with its amount and time, and no other.
func (a *audit) checkRefundSteps(order process.Order) {
	var refunds []ledger.RefundRow
	for _, step := range order.Timeline {
		if step.Refund != nil && step.Refund.Minor() != 0 {
			refunds = append(refunds, ledger.RefundRow{Total: step.Refund.Minor(), At: asStored(step.At).UnixMicro()})
		}
	}
	if !slices.Equal(refunds, a.ledger.Refunds[order.Number]) {
		a.violation(Order, "the timeline of the order %s has other refunds than the ledger", order.ID)
	}
}
