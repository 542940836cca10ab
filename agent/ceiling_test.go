package agent

import (
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func TestTheBuiltinBuyerCountsWhatItPaidTowardAMaxPrice(t *testing.T) {
	money := agora.Currency{}.FromMinor
	fig := []agora.Item{{Item: "fig", Quantity: 1}}
	for paid, wantsToBuy := range map[int64]bool{6: true, 7: false} {
		plan := BuiltinPlan(View{
			Name: "Buyer", Met: []bool{false}, Actions: agora.BuyerActions(), StepsLeft: 1, Spent: money(paid),
			Mandate: Mandate{
				Budget: &agora.Budget{Unlimited: true},
				Goals:  []agora.Goal{{Item: "fig", Quantity: 2, MaxPrice: new(money(10))}},
			},
			Receipts: []agora.Receipt{{ID: "r1", Items: fig, Total: money(paid)}},
			Offers:   []agora.Offer{{ID: "o2", Seller: "Shop", Items: fig, Total: money(4), Expires: time.Unix(1, 0)}},
		})
		if buys := len(plan.Actions) > 0 && plan.Actions[0].Action == agora.ActionBuy; buys != wantsToBuy {
			t.Errorf("with %d paid, the plan is %s", paid, plan)
		}
	}
}
