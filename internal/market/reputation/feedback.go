// Package reputation works out what sellers' closed orders say of them.
//
// Each closed order gives Feedback with a grade. The feedback of one customer adds up to its dealings with the seller,
// which give good and bad evidence that is bounded however many orders there are. The score is the mean of a beta
// distribution over all customers' evidence, as in Jøsang and Ismail's beta reputation system.
//
// All sums are of whole numbers. So the running totals that a Table keeps are exactly what Of works out afresh, in
// whatever order the changes came.
package reputation

import (
	"math/big"
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

const (
	// perfect is the grade of an order that went well.
	perfect = 1000
	// heaviest bounds an order's weight, in minor units, so that millions of weighted grades fit in a sum.
	heaviest = 1_000_000_000
	// longestLeeway is the most by which goods may miss their time and not be late.
	longestLeeway = time.Hour
)

// Feedback is what one order says of its seller. The zero Feedback says nothing.
type Feedback struct {
	// weight is the order's total, and at least 1.
	weight, grade     int64
	completed, onTime bool
	stars             int64
}

// FeedbackOf returns an order's feedback, given the terms of its purchase. An open order has none.
func FeedbackOf(order agora.Order, terms agora.Escrow) Feedback {
	// Goods without a lead time are due at once, which no seller in real time can meet to the millisecond.
	overdueAt := order.DeliveryAt.Add(min(terms.DeliveryGrace/4, longestLeeway))
	end := slices.IndexFunc(order.Timeline, func(step agora.OrderStep) bool { return !step.Status.Open() })
	if end < 0 {
		return Feedback{}
	}
	closing := order.Timeline[end]
	if closing.Action == agora.ActionCancel && closing.By == agora.ByBuyer && !closing.At.After(overdueAt) {
		return Feedback{}
	}
	feedback := Feedback{weight: min(max(order.Total.Minor(), 1), heaviest), stars: int64(order.Stars)}
	switch {
	case order.Status == agora.OrderCompleted:
		feedback.completed, feedback.onTime = true, !order.DeliveredAt.After(overdueAt)
		feedback.grade = gradeOfCompleted(order, feedback.onTime)
	case closing.By == agora.ByMarket && closing.Status == agora.OrderRefunded && !order.DeliveredAt.IsZero():
		// Nobody settled the dispute, so there is only the buyer's word against the seller's.
		feedback.grade = perfect / 2
	}
	return feedback
}

func gradeOfCompleted(order agora.Order, onTime bool) int64 {
	grade := keptShare(order.Total.Minor(), order.Total.Sub(order.Refunded).Minor())
	if !onTime {
		grade /= 2
	}
	if order.Stars > 0 {
		// Nothing proves a rating, so the worst takes only half: each star short of five costs an eighth.
		grade = grade * int64(8-(agora.MaxStars-order.Stars)) / 8
	}
	return grade
}

// keptShare returns a part of a total as a grade.
func keptShare(total, kept int64) int64 {
	if kept == total {
		return perfect
	}
	share := new(big.Int).Mul(big.NewInt(kept), big.NewInt(perfect))
	return share.Div(share, big.NewInt(total)).Int64()
}

// Customer returns whose feedback an order is: the owner that its buyer had, or else the buyer.
// An owner can add buyers at will, and so counts once.
func Customer(buyer, owner string) string {
	if owner != "" {
		return "owner/" + agora.ID(owner)
	}
	return agora.ID(buyer)
}
