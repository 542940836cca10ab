package executor_test

import (
	"fmt"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func buy(offerID string) string { return fmt.Sprintf(`{"action":"BUY","offerId":%q}`, offerID) }

func TestTheMarketRefusesWhatBreaksARule(t *testing.T) {
	const anything = `{"mandate": "score"}`
	for name, c := range map[string]struct {
		xenos           string
		plans           []llmtest.Reply
		refusals, spent string
	}{
		"over the budget":     {`{}`, plans(plan("QUERY|Joker|front row"), plan(buy("o1"))), "over_budget", "0.00"},
		"a budget of nothing": {`{"budget": 0}`, plans(plan("QUERY|Moe|olives"), plan(buy("o1"))), "over_budget", "0.00"},
		"over the rest of it": {
			`{"budget": 11.99}`, plans(plan("QUERY|Joker|back row", "QUERY|Moe|olives"), plan(buy("o1"), buy("o2"))),
			"over_budget", "10.00",
		},
		"exactly the budget": {
			`{"budget": 12}`, plans(plan("QUERY|Joker|back row", "QUERY|Moe|olives"), plan(buy("o1"), buy("o2"))), "", "12.00",
		},
		"the budget when score": {anything, plans(plan("QUERY|Joker|front row"), plan(buy("o1"))), "over_budget", "0.00"},
		"twice": {
			anything, plans(plan("QUERY|Moe|olives"), plan(buy("o1"), buy("o1"))), "offer_closed", "2.00",
		},
		"at another price": {
			`{}`, plans(plan("QUERY|Moe|olives"), plan(`{"action":"BUY","offerId":"o1","total":"0.01"}`)),
			"over_ceiling", "0.00",
		},
		"under its ceiling": {
			`{}`, plans(plan("QUERY|Moe|olives"), plan(`{"action":"BUY","offerId":"o1","total":"9"}`)), "", "2.00",
		},
		"for a goal that's met": {
			`{}`, plans(plan("QUERY|Moe|olives", "QUERY|Joe|olives"), plan(buy("o1"), buy("o2"))), "outside_mandate", "2.00",
		},
		"the same when score": {
			anything, plans(plan("QUERY|Moe|olives", "QUERY|Joe|olives"), plan(buy("o1"), buy("o2"))), "", "5.00",
		},
		"an invented offer": {`{}`, plans(plan(buy("o9"), "BUY|Moe|olives")), "unknown_offer deferred", "0.00"},
		"a replaced offer": {
			`{}`, plans(plan("QUERY|Moe|olives", "QUERY|Moe|4 olives"), plan(buy("o1"))), "offer_closed", "0.00",
		},
		"an expired offer": {
			`{}`, plans(plan("QUERY|Moe|olives"), plan("WAIT||2 hours"), plan(buy("o1"))), "offer_expired", "0.00",
		},
		"one of two": {
			`{}`, plans(plan("QUERY|Joker|ticket"), plan("BUY|Joker|Shakira ticket")), "ambiguous_offer", "0.00",
		},
		"the one at its price": {
			`{}`, plans(plan("QUERY|Joker|ticket"), plan("BUY|Joker|Shakira ticket for 10$")), "", "10.00",
		},
		"above the price named": {
			`{}`, plans(plan("QUERY|Moe|olives"), plan("BUY|Moe|olives for 1.50$")), "over_ceiling", "0.00",
		},
		"at a price by the unit": {
			`{}`, plans(plan("QUERY|Moe|olives"), plan("BUY|Moe|4 olives at 0.50$ each", `{"results":[]}`)), "", "2.00",
		},
		"from the wrong seller": {
			`{}`, plans(plan("QUERY|Moe|olives"), plan(`{"action":"BUY","targetAgent":"Joe","offerId":"o1"}`)),
			"invalid", "0.00",
		},
		"before the answer": {
			`{}`, plans(plan("QUERY|Moe|olives", "BUY|Moe|olives", "WAIT", "LEAVE")), "deferred deferred deferred", "0.00",
		},
		"after a WAIT": {
			`{}`, plans(plan("QUERY|Moe|olives"), plan("WAIT", buy("o1"), "QUERY|Joe|olives")), "deferred deferred", "0.00",
		},
		"in orderNo order": {
			`{}`, plans(plan("QUERY|Moe|olives"),
				plan(`{"orderNo":2,"action":"QUERY"}`, `{"orderNo":1,"action":"BUY","offerId":"o1"}`)), "", "2.00",
		},
		"malformed actions": {`{}`, plans(plan("STEAL|Moe|olives", "OFFER|Moe", "QUERY|Nobody|olives", "QUERY|Xenos|olives",
			"QUERY|../x|olives", "QUERY|Moe|0 olives",
			`{"action":"QUERY","targetAgent":"Moe","quantity":-1}`, `{"action":"NEGOTIATE","targetAgent":"Moe","total":-1}`,
			"QUERY|Moe|olives"), plan(buy("o1"))),
			"unknown_action not_allowed unknown_agent unknown_agent unknown_agent invalid invalid invalid", "2.00"},
	} {
		t.Run(name, func(t *testing.T) {
			m := open(t, scripted(t, c.plans...).Set(xenosFile, c.xenos))
			var last executor.Summary
			for range c.plans {
				last = m.call()
			}
			equal(t, "refusals", m.refusals(), c.refusals)
			equal(t, "spent", last.Spent.String(), c.spent)
			equal(t, "receipts in the ledger", len(m.ledger()), len(last.Receipts))
		})
	}
}

func plans(replies ...llmtest.Reply) []llmtest.Reply { return replies }

func TestOnlyItsAddresseeCanBuyAnOffer(t *testing.T) {
	w := scripted(t, plan("QUERY|Moe|olives"), plan(buy("o1")), plan(buy("o1")))
	m := open(t,
		w.With(worktest.Files{"heraklion/agents/Ann.JSON": `{"model": "m", "budget": 9, "goals": ["black olives"]}`}))
	m.must(m.Conversation(m.ctx, "Ann", "heraklion"))
	m.call()
	equal(t, "refusals", m.refusals(), "unknown_offer")
	expect(t, m.must(m.Conversation(m.ctx, "Ann", "heraklion")), "success finished 2.00")
}

func TestAFailedPurchaseOfABundleMovesNothing(t *testing.T) {
	both := `{"action":"QUERY","targetAgent":"Ann","items":[{"item":"soup"},{"item":"roll"}]}`
	w := scripted(t, plan(both, "QUERY|Ann|roll", "QUERY|Ann|soup"), plan(buy("o2"), buy("o1")), plan(buy("o3")))
	w.Set(xenosFile, `{"mandate": "score", "budget": 8}`).With(worktest.Files{
		"heraklion/agents/Ann.JSON": `{"catalog": [{"item": "soup", "price": 4, "stock": 1}, {"item": "roll", "price": 1, ` +
			`"stock": 1}]}`,
	})
	m := open(t, w)
	m.call()
	m.call()
	expect(t, m.call(), "waiting-for-offers idle 5.00")
	equal(t, "refusals", m.refusals(), "out_of_stock")
}

func TestScarceStockIsSoldOnce(t *testing.T) {
	files := worktest.Files{"m/agents/Ann.JSON": `{"catalog": [{"item": "fig", "price": 1, "stock": 7}]}`}
	for i := range 30 {
		files[fmt.Sprintf("m/agents/b%d.JSON", i)] = `{"budget": 5, "goals": ["fig"]}`
	}
	m := open(t, worktest.New(t, files))
	buyers, err := m.RunAll(m.ctx, "m")
	check(t, err)
	states := map[string]int{}
	for _, buyer := range buyers {
		states[buyer.State+" "+buyer.Spent.String()]++
	}
	equal(t, "outcomes", fmt.Sprint(states), "map[failure 0.00:23 success 1.00:7]")
	ann, err := m.Agent(m.ctx, "ann", "m")
	check(t, err)
	equal(t, "stock", *ann.Catalog[0].Stock, 0)
}

func TestAPriceThatOverflowsIsNotOffered(t *testing.T) {
	w := scripted(t, plan("QUERY|Ann|1000000000 yachts")).
		With(worktest.Files{"heraklion/agents/Ann.JSON": `{"catalog": [{"item": "yacht", "price": 9000000000}]}`})
	m := open(t, w)
	equal(t, "offers", len(m.call().Offers), 0)
	contains(t, read(t, m.path()), "cannot name a price")
}

func TestSuccessComesOnlyFromReceipts(t *testing.T) {
	boast := llmtest.Reply{
		Content: `{"actions":[{"action":"LEAVE"}],"results":["4 black olives","3 red bull","1 ticket"]}`,
	}
	w := scripted(t, boast).Set("heraklion/states.JSON",
		`{"transitions": [["planned", "entering", "waiting-for-offers"], ["ended", "*", "success"], ["ended", "*", `+
			`"failure"]]}`)
	m := open(t, w)
	expect(t, m.run(), "failure finished 0.00", "0 of 3 goals met")
	contains(t, read(t, m.path()), `"results": [`, `"4 black olives"`)
}

func TestAgentsPutOverRESTSurviveARestartAndOverrideFiles(t *testing.T) {
	w := worktest.Heraklion(t)
	m := open(t, w)
	_, added, err := m.PutAgent(m.ctx, "Kiosk", "heraklion", []byte(`{"catalog": [{"item": "red bull", "price": 1}]}`))
	check(t, err)
	equal(t, "added", added, true)
	check(t, m.DeleteAgent(m.ctx, "moe", "heraklion"))
	check(t, m.Close())
	expect(t, open(t, w).run(), "success finished 16.00")
}

func TestResetGoesBackToTheStart(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	m.run()
	check(t, m.Reset(m.ctx, "heraklion"))
	equal(t, "receipts", len(m.ledger()), 0)
	equal(t, "steps, with the wait for Wednesday", m.run().Steps, 5)
}
