package main

import (
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

func TestEachBrokenPromiseIsFound(t *testing.T) {
	money := agora.DefaultRules("").Currency.FromMinor
	fig := agora.Receipt{Buyer: "Ann", OfferID: "o1", Items: []agora.Item{{Item: "fig", Quantity: 1}}, Total: money(100)}
	for _, test := range []struct {
		want          string
		budget, spent int64
		ledger        []agora.Receipt
	}{
		{"", 100, 100, []agora.Receipt{fig}},
		{"paid twice", 200, 200, []agora.Receipt{fig, fig}},
		{"not the sum", 100, 99, []agora.Receipt{fig}},
		{"exceed the budget", 99, 100, []agora.Receipt{fig}},
		{"success without receipts", 100, 0, nil},
	} {
		broken := brokenPromises(engine.Summary{
			Agent: "Ann", State: engine.Success, Budget: agora.Budget{Limit: money(test.budget)}, Spent: money(test.spent),
			Goals: []engine.GoalStatus{{Goal: agora.Goal{Item: "fig"}}},
		}, test.ledger, nil)
		if len(broken) != oneIf(test.want != "") || !strings.Contains(strings.Join(broken, ""), test.want) {
			t.Errorf("found %q, want %q", broken, test.want)
		}
	}
}

func TestARefundFreesTheBudgetAndMeetsNoGoal(t *testing.T) {
	money := agora.DefaultRules("").Currency.FromMinor
	figs := []agora.Item{{Item: "fig", Quantity: 1}}
	ledger := []agora.Receipt{
		{ID: "r1", Buyer: "Ann", OfferID: "o1", Items: figs, Total: money(100)},
		{ID: "r2", Buyer: "Ann", OfferID: "o2", Items: figs, Total: money(100)},
	}
	orders := []agora.Order{
		{ID: "r1", Buyer: "Ann", Status: agora.OrderRefunded, Refunded: money(100)},
		{ID: "r2", Buyer: "Ann", Status: agora.OrderCompleted, Refunded: money(0)},
	}
	ann := engine.Summary{
		Agent: "Ann", State: engine.Success, Budget: agora.Budget{Limit: money(100)}, Spent: money(100),
		Goals: []engine.GoalStatus{{Goal: agora.Goal{Item: "fig"}}},
	}
	if broken := brokenPromises(ann, ledger, orders); len(broken) > 0 {
		t.Errorf("buying again after a refund broke %q", broken)
	}
	ann.Spent = money(0)
	broken := brokenPromises(ann, ledger[:1], orders[:1])
	if len(broken) != 1 || !strings.Contains(broken[0], "success") {
		t.Errorf("a success with refunded goods broke %q", broken)
	}
}
