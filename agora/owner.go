package agora

import "time"

// Owner is a person for whom buyers act, as agora.JSON describes them.
type Owner struct {
	Name string
	// Limit is the most that all of the owner's buyers may spend in one period. Nil means no limit.
	Limit *Money
	// Per is "day", "week" or "month". Empty means one period that never ends.
	Per string
}

// Spending is how an owner's limit stands in one period. Its amounts are in the agora's currency.
type Spending struct {
	Owner string `json:"owner"`
	// Limit and Left are nil for an owner without a limit. Left is never below zero.
	Limit *Money `json:"limit,omitempty"`
	Per   string `json:"per,omitempty"`
	// PeriodEnd is when the limit renews. Both times are market time, and zero if there is no Per.
	PeriodStart time.Time `json:"periodStart,omitzero"`
	PeriodEnd   time.Time `json:"periodEnd,omitzero"`
	// Spent is what was paid in the period, less what was refunded of that.
	Spent Money `json:"spent"`
	// Held is reserved for purchases that are not yet decided.
	Held Money  `json:"held"`
	Left *Money `json:"left,omitempty"`
}
