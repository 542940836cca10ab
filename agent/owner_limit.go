package agent

import (
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// ownerLimit is an owner's limit that leaves a buyer less than its budget does.
type ownerLimit struct {
	// Spending is as the last over_limit refusal has told it.
	agora.Spending
	// budgetLeft is what the mission's own budget would allow.
	budgetLeft agora.Money
}

// withinOwnerLimit lowers the view's budget to what the last over_limit refusal has left, so that all planning stays
// within that. The limit is nil if there is no such refusal, or if the budget is the lower one. A refusal is
// forgotten with a WAIT, a refund or a new period, after which the market may know better.
func (v View) withinOwnerLimit() (View, *ownerLimit) {
	var paidSince agora.Money
	for i := range slices.Backward(v.Talk) {
		line := &v.Talk[i]
		switch told := line.OwnerLimit; {
		case line.From == v.Name && line.Action == agora.ActionWait && !line.Deferred:
			return v, nil
		case line.From != agora.Market:
		case line.Order != nil && line.Order.LastStep().Refund != nil:
			return v, nil
		case line.Action == agora.ActionReceipt && line.Receipt != nil:
			paidSince = paidSince.Add(line.Receipt.Total)
		case told != nil && told.Left != nil:
			left := v.Rules.Currency.FromMinor(max(told.Left.Sub(paidSince).Minor(), 0))
			limit := &ownerLimit{Spending: *told, budgetLeft: v.Mandate.Budget.Remaining(v.Spent)}
			renewed := !told.PeriodEnd.IsZero() && !v.Now.Before(told.PeriodEnd)
			if renewed || left.Compare(limit.budgetLeft) >= 0 {
				return v, nil
			}
			v.Mandate.Budget = &agora.Budget{Limit: v.Spent.Add(left)}
			return v, limit
		}
	}
	return v, nil
}

// renewal is a clause that says when the limit renews.
func (l *ownerLimit) renewal(zone *time.Location) string {
	if l.PeriodEnd.IsZero() {
		return "does not renew"
	}
	return "renews on " + Day(l.PeriodEnd.In(zone))
}

// note tells a model why it has less money left than its budget. It is empty for a nil limit.
func (l *ownerLimit) note(zone *time.Location) string {
	if l == nil {
		return ""
	}
	return fmt.Sprintf(" That is all that the spending limit of %s leaves, which %s.", l.Owner, l.renewal(zone))
}

// renewalToWaitFor returns when the owner's limit renews, if an open goal can be paid then, or else the zero time.
// Only a deadline says how long a person will wait, so a buyer without one leaves.
func (b *buyer) renewalToWaitFor() time.Time {
	l, deadline := b.ownerLimit, b.Mandate.Deadline
	if l.PeriodEnd.IsZero() || !l.PeriodEnd.Before(deadline) || !b.canWait() {
		return time.Time{}
	}
	d := b.diagnosisAfter(nil, b.Met)
	d.left = slices.MinFunc([]agora.Money{*l.Limit, l.budgetLeft}, agora.Money.Compare)
	usable := func(o origin) bool { return !o.seller.silent && !o.vetoed }
	for i, goal := range b.Mandate.Goals {
		inTime := goal.DeliverBy.IsZero() || goal.DeliverBy.After(l.PeriodEnd)
		if !b.Met[i] && inTime && d.affords(d.cheapest(goal, deadline, usable)) {
			return l.PeriodEnd
		}
	}
	return time.Time{}
}

// carryOutWithinLimit buys what the owner's limit leaves room for, and then waits for it to renew if that helps.
// It reports false if the limit changes nothing about the plan.
func (b *buyer) carryOutWithinLimit(t trip) (Plan, bool) {
	if b.ownerLimit == nil || t.goalsMet == len(b.Met) {
		return Plan{}, false
	}
	if len(t.offers) > 0 {
		return b.plan(t.purchases()...), true
	}
	renewal, restock := b.renewalToWaitFor(), b.nextChance(t)
	if renewal.IsZero() || !restock.IsZero() && restock.Before(renewal) {
		return Plan{}, false
	}
	wait := agora.Message{Action: agora.ActionWait, Topic: "the spending limit to renew", Until: renewal}
	return b.passOr(b.plan(wait)), true
}

// overLimit is the cause for a goal that the budget would allow.
func (d diagnosis) overLimit(best way) string {
	l := d.ownerLimit
	return fmt.Sprintf("the cheapest price, %s, is over the limit of %s, which has %s left and %s",
		best.cost, l.Owner, d.left, l.renewal(d.Rules.Zone))
}
