package agent

import (
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func TestABuyerPlansWithinTheLimitAsItLastKnowsIt(t *testing.T) {
	rules, now := agora.DefaultRules(""), time.Date(2024, 5, 22, 9, 0, 0, 0, time.UTC)
	dollars := func(n int64) agora.Money { return rules.Currency.FromMinor(100 * n) }
	left := func(n int64, end time.Time) *agora.Spending {
		return &agora.Spending{Left: new(dollars(n)), PeriodEnd: end}
	}
	refusal := func(limit *agora.Spending) Line {
		return Line{Message: agora.Message{From: agora.Market, Action: agora.ActionError, OwnerLimit: limit}}
	}
	refused := refusal(left(30, now.Add(time.Hour)))
	paid := Line{Message: agora.Message{
		From: agora.Market, Action: agora.ActionReceipt, Receipt: &agora.Receipt{Total: dollars(10)},
	}}
	waited := Line{Message: agora.Message{From: "Bo", Action: agora.ActionWait}}
	for name, c := range map[string]struct {
		now  *agora.Spending
		talk []Line
		want int64
	}{
		"no limit":                  {nil, nil, 80},
		"the budget is lower":       {left(90, time.Time{}), nil, 80},
		"the ledger over a refusal": {left(50, time.Time{}), []Line{refused}, 50},
		"a refusal":                 {nil, []Line{paid, refused}, 30},
		"a purchase since":          {nil, []Line{refused, paid}, 20},
		"a wait since":              {nil, []Line{refused, waited}, 80},
		"a new period":              {nil, []Line{refusal(left(30, now))}, 80},
	} {
		v, _ := View{
			Name: "Bo", Rules: rules, Now: now, Spent: dollars(20), OwnerLimit: c.now, Talk: c.talk,
			Mandate: Mandate{Budget: &agora.Budget{Limit: dollars(100)}},
		}.withinOwnerLimit()
		if got := v.Mandate.Budget.Remaining(v.Spent); !got.Equal(dollars(c.want)) {
			t.Errorf("%s: %s is left, want %d", name, got, c.want)
		}
	}
}
