package score

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/allot"
)

// MaxPriceAdvice is for a user who may have taken a value for a limit.
const MaxPriceAdvice = `A "value" only scores; "maxPrice" limits what is paid.`

// Overpayment is more than their value, paid toward one goal, or toward several that shared a receipt.
type Overpayment struct {
	Buyer  string      `json:"buyer"`
	Period int         `json:"period,omitempty"`
	Goals  []string    `json:"goals"`
	Paid   agora.Money `json:"paid"`
	Value  agora.Money `json:"value"`
	// Text says the same in words, and how to prevent it.
	Text string `json:"text"`
}

// account is what was paid toward a goal, in minor units.
type account struct {
	valued       bool
	value, alone int64
	// shared holds the positions of the payments that also went to other goals.
	shared []int
}

// overpayments names only what is certain. The total of a receipt for several goals is held against all their values.
func overpayments(buyer engine.Summary, currency agora.Currency) (found []Overpayment) {
	goals := goalsOf(buyer)
	payments := agora.NewTally(goals, buyer.Accepted()).Payments()
	accounts := accountsOf(goals, payments)
	report := func(members []int, paid, value int64) {
		o := Overpayment{
			Buyer: buyer.Agent, Period: buyer.Period, Paid: currency.FromMinor(paid), Value: currency.FromMinor(value),
		}
		for _, goal := range members {
			o.Goals = append(o.Goals, goals[goal].String())
		}
		o.Text = fmt.Sprintf("%s was paid for %s, more than the value of %s. %s",
			o.Paid, strings.Join(o.Goals, " and "), o.Value, MaxPriceAdvice)
		found = append(found, o)
	}
	for _, members := range allot.Groups(len(goals), func(goal int) []int { return accounts[goal].shared }) {
		before, allValued := len(found), true
		var paid, value int64
		var shared []int
		for _, goal := range members {
			a := accounts[goal]
			if a.valued && a.alone > a.value {
				report([]int{goal}, a.alone, a.value)
			}
			paid, value, allValued = paid+a.alone, value+a.value, allValued && a.valued
			shared = append(shared, a.shared...)
		}
		slices.Sort(shared)
		for _, i := range slices.Compact(shared) {
			paid += payments[i].Minor
		}
		if len(found) == before && allValued && paid > value {
			report(members, paid, value)
		}
	}
	return found
}

func accountsOf(goals []agora.Goal, payments []agora.Payment) []account {
	accounts := make([]account, len(goals))
	for i, payment := range payments {
		for nth, goal := range payment.Goals {
			a := &accounts[goal]
			a.value = max(a.value, worthOfWays(goals[goal])[payment.Ways[nth]])
			a.valued = a.value > 0 || goals[goal].Value != nil
			if len(payment.Goals) == 1 {
				a.alone += payment.Minor
			} else {
				a.shared = append(a.shared, i)
			}
		}
	}
	return accounts
}
