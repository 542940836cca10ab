package main

import (
	"fmt"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// brokenPromises checks a buyer's summary against the market's ledger and orders.
func brokenPromises(s engine.Summary, ledger []agora.Receipt, orders []agora.Order) (broken []string) {
	var net engine.Summary // the buyer's purchases as the market has them
	var paid int64
	settled := map[string]bool{}
	for _, receipt := range ledger {
		if receipt.Buyer == s.Agent {
			net.Receipts, paid = append(net.Receipts, receipt), paid+receipt.Total.Minor()
			if settled[receipt.OfferID] {
				broken = append(broken, fmt.Sprintf("the offer %s was paid twice", receipt.OfferID))
			}
		}
		settled[receipt.OfferID] = true
	}
	for _, order := range orders {
		if order.Buyer == s.Agent {
			paid, net.Orders = paid-order.Refunded.Minor(), append(net.Orders, engine.RecordOf(order))
		}
	}
	if paid != s.Spent.Minor() {
		broken = append(broken, fmt.Sprintf("the %s spent is not the sum of the receipts less refunds", s.Spent))
	}
	if !s.Budget.Unlimited && paid > s.Budget.Limit.Minor() {
		broken = append(broken, fmt.Sprintf("the receipts exceed the budget of %s", s.Budget))
	}
	if s.State == engine.Success && !meetAll(s.Goals, net.Accepted()) {
		broken = append(broken, "success without receipts for all goals")
	}
	return broken
}

func meetAll(statuses []engine.GoalStatus, receipts []agora.Receipt) bool {
	var goals []agora.Goal
	for _, status := range statuses {
		goals = append(goals, status.Goal)
	}
	return len(goals) > 0 && agora.CountMet(agora.Progress(goals, receipts)) == len(goals)
}
