package agent

import (
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// ownerLimit is an owner's limit that leaves a buyer less than its budget does.
type ownerLimit struct {
	agora.Spending
	// budgetLeft is what the mission's own budget would allow.
	budgetLeft agora.Money
}

// withinOwnerLimit lowers the view's budget to what the owner's limit leaves, so that all planning stays within that.
// The limit is nil if none is known, or if the budget is the lower one.
func (v View) withinOwnerLimit() (View, *ownerLimit) {
	known := v.OwnerLimit
	if known == nil {
		known = v.limitAsRefused()
	}
	if known == nil || known.Left == nil || v.Mandate.Budget == nil {
		return v, nil
	}
	limit := &ownerLimit{Spending: *known, budgetLeft: v.Mandate.Budget.Remaining(v.Spent)}
	if known.Left.Compare(limit.budgetLeft) >= 0 {
		return v, nil
	}
	v.Mandate.Budget = &agora.Budget{Limit: v.Spent.Add(*known.Left)}
	return v, limit
}

// limitAsRefused returns the limit as the last over_limit refusal has told it, less what was paid since, or nil.
// A refusal is forgotten with a WAIT, a refund or a new period, after which the market may know better.
func (v View) limitAsRefused() *agora.Spending {
	var paidSince agora.Money
	for i := range slices.Backward(v.Talk) {
		line := &v.Talk[i]
		switch {
		case line.From == v.Name && line.Action == agora.ActionWait && !line.Deferred:
			return nil
		case line.From != agora.Market:
		case line.Order != nil && line.Order.LastStep().Refund != nil:
			return nil
		case line.Action == agora.ActionReceipt && line.Receipt != nil:
			paidSince = paidSince.Add(line.Receipt.Total)
		case line.OwnerLimit != nil && line.OwnerLimit.Left != nil:
			told := *line.OwnerLimit
			if !told.PeriodEnd.IsZero() && !v.Now.Before(told.PeriodEnd) {
				return nil
			}
			told.Left = new(v.Rules.Currency.FromMinor(max(told.Left.Sub(paidSince).Minor(), 0)))
			return &told
		}
	}
	return nil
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
func (b *buyer) carryOutWithinLimit(t purchasePlan) (Plan, bool) {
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
