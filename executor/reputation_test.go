package executor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// afterAFailure returns a market in which Cheap has failed Xenos once and is back, and Dear has served him.
// Their scores are 0.25 and 0.667. The caller then gives Xenos a new mission.
func afterAFailure(t *testing.T, w worktest.Workspace) market {
	m := open(t, w)
	m.callUntilReceipts(1)
	check(t, m.DeleteAgent(m.ctx, "Cheap", "heraklion"))
	expect(t, m.run(), "success finished 15.00")
	return m
}

func (m market) putAgent(name, file string) {
	m.t.Helper()
	_, _, err := m.PutAgent(m.ctx, name, "heraklion", []byte(file))
	check(m.t, err)
}

func TestTheBuiltinBuyerWeighsReputationAgainstPriceAndDeadline(t *testing.T) {
	// Dear's 15.00 counts as 16.50, or as 22.49 with no time to buy again. Cheap's price counts 1.6 or 4 times.
	for _, c := range []struct{ name, rules, price, buyer, want string }{
		{"a little cheaper", `{}`, "11", `"budget": 20, "goals": ["lamp"]`, "success finished 15.00"},
		{"much cheaper", `{}`, "10", `"budget": 20, "goals": ["lamp"]`, "success finished 10.00"},
		{"no time to buy again", `{}`, "6", `"budget": 20, "goals": ["lamp"], "deadline": "2024-05-26T00:00:00Z"`,
			"success finished 15.00"},
		{"time to buy again", `{}`, "6", `"budget": 20, "goals": ["lamp"], "deadline": "2024-06-26"`,
			"success finished 6.00"},
		{"a risk is not paid from the budget", `{}`, "11", `"budget": 15, "goals": [{"item": "lamp", "maxPrice": 15}]`,
			"success finished 15.00"},
		{"over the budget", `{}`, "11", `"budget": 14, "goals": ["lamp"]`, "success finished 11.00"},
		{"over the maxPrice", `{}`, "11", `"budget": 20, "goals": [{"item": "lamp", "maxPrice": 14}]`,
			"success finished 11.00"},
		{"a minimum", `{}`, "1", `"budget": 20, "goals": ["lamp"], "minReputation": 0.3`, "success finished 15.00"},
		{"a minimum that nobody has", `{}`, "1", `"budget": 20, "goals": ["lamp"], "minReputation": 0.7`,
			"failure finished 0.00"},
		{"hidden", `{"reputation": false}`, "14", `"budget": 20, "goals": ["lamp"], "minReputation": 0.3`,
			"success finished 14.00"},
	} {
		// Without lead times the buyer has another way to find its basket.
		for _, lead := range []string{`"leadTime": "1h", `, ``} {
			t.Run(c.name+" "+lead, func(t *testing.T) {
				m := afterAFailure(t, lampMarket(t).Set("heraklion/agora.JSON", c.rules))
				m.putAgent("Cheap", fmt.Sprintf(`{%s"catalog": [{"item": "lamp", "price": %s}]}`, lead, c.price))
				m.putAgent("Dear", fmt.Sprintf(`{%s"catalog": [{"item": "lamp", "price": 15}]}`, lead))
				m.putAgent("Xenos", "{"+c.buyer+"}")
				check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
				done := m.run()
				expect(t, done, c.want)
				explained := strings.Contains(done.Reason, "Cheap, 0.25, is below the minReputation")
				if done.State == "failure" && !explained {
					t.Errorf("the reason is %q", done.Reason)
				}
				m.booksAddUp("")
			})
		}
	}
}

func TestAnAgentHasAReputationOnlyWhereThereAreOrders(t *testing.T) {
	m := afterAFailure(t, lampMarket(t).Set("heraklion/agora.JSON", `{"reputation": false}`))
	dear, err := m.Agent(m.ctx, "Dear", "heraklion")
	check(t, err)
	equal(t, "Dear's reputation", *dear.Reputation, agora.Reputation{Orders: 1, Completed: 1, OnTime: 1, Score: 0.667})

	m = open(t, lampMarket(t).Set("heraklion/agora.JSON", `{"settlement": "instant"}`).
		Set(xenosFile, `{"minReputation": 0.9}`))
	expect(t, m.run(), "success finished 10.00")
	dear, err = m.Agent(m.ctx, "Dear", "heraklion")
	check(t, err)
	equal(t, "a reputation under instant sales", dear.Reputation, nil)
}

func TestAModelSeesReputationsAndIsHeldToItsMinimum(t *testing.T) {
	var last llmtest.Request
	script := llmtest.Script(plan("QUERY|*|lamp"), plan("BUY|Cheap|lamp"), plan("BUY|Dear|lamp"))
	server := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		last = r
		return script(r)
	})
	m := afterAFailure(t, lampMarket(t).With(modelsFile(server, "")).Set(xenosFile, `{"model": "builtin"}`))
	m.putAgent("Cheap", `{"model": "builtin", "catalog": [{"item": "lamp", "price": 10}]}`)
	m.putAgent("Xenos", `{"model": "m", "budget": 20, "goals": ["lamp"], "minReputation": "0.3"}`)
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	expect(t, m.run(), "success finished 15.00")
	contains(t, last.Prompt, "[seller's reputation 0.667 of 1: 1 of 1 order completed]",
		"its seller's reputation is below your minimum) [seller's reputation 0.25 of 1: 0 of 1 order completed]",
		"the reputation of Cheap is 0.25, which is below your minReputation of 0.3")
}
