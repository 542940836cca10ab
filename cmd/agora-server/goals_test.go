package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/worktest"
)

// shopAndBuyer is an agora with one seller and one buyer, which has the given keys and a large budget.
func shopAndBuyer(t *testing.T, catalog, buyer string) worktest.Workspace {
	return worktest.New(t, worktest.Files{
		"a/agents/Shop.JSON":  `{"catalog": [` + catalog + `]}`,
		"a/agents/Buyer.JSON": `{"budget": 9999, ` + buyer + `}`,
	})
}

func simulatedGoals(t *testing.T, w worktest.Workspace, flags ...string) (result simulationResult) {
	t.Helper()
	output, _ := inWorkspace(t, w.Dir, append([]string{"simulate", "--json"}, flags...)...)
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func goalsAndSpending(s executor.Summary) string {
	return fmt.Sprintf("%s %d %s", s.State, s.GoalsMet, s.Spent)
}

// planning returns the flags for a model that makes the given plans and then leaves.
func planning(t *testing.T, plans ...string) (*llmtest.Server, []string) {
	var replies []llmtest.Reply
	for _, plan := range append(plans, `{"action": "LEAVE"}`) {
		replies = append(replies, llmtest.Reply{Content: `{"actions": [` + plan + `]}`})
	}
	model := llmtest.OpenAI(t, llmtest.Script(replies...))
	return model, []string{"--model", "openai:m", "--base-url", model.URL}
}

func askingShop(item string, quantity int) string {
	return fmt.Sprintf(`{"action": "QUERY", "targetAgent": "Shop", "items": [{"item": %q, "quantity": %d}]}`,
		item, quantity)
}

func buyingOffer(id string) string { return fmt.Sprintf(`{"action": "BUY", "offerId": %q}`, id) }

// numberedAgent is a remote agent on the agora "a" that gives each of its messages an id.
type numberedAgent struct {
	*mqtttest.Agent
	sent int
}

func dialNumbered(t *testing.T, s *server, id string) *numberedAgent {
	return &numberedAgent{Agent: mqtttest.Dial(t, s.mqttURL, "a", id)}
}

func (a *numberedAgent) say(message string) {
	a.sent++
	a.Sendf(`{"id": "n%d", %s`, a.sent, message[1:])
}

func TestTheBuiltinBuyerMeetsGoalsThatCompete(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ goals, units int }{{8, 1}, {50, 1}, {50, 2}} {
		apple, pear := fmt.Sprintf(`{"item": "apple", "quantity": %d}`,
			c.units), fmt.Sprintf(`{"item": "pear", "quantity": %d}`, c.units)
		goals := strings.Repeat(`{"anyOf": [`+apple+`,`+pear+`]},`, c.goals) + strings.Repeat(apple+",", c.goals-1) + apple
		stock := c.goals * c.units
		catalog := fmt.Sprintf(`{"item": "apple", "price": 1, "stock": %d}, {"item": "pear", "price": 2, "stock": %[1]d}`,
			stock)
		for _, mandate := range []string{"enforce", "strict"} {
			w := shopAndBuyer(t, catalog, fmt.Sprintf(`"mandate": %q, "goals": [%s]`, mandate, goals))
			equal(t, fmt.Sprint(c, mandate), goalsAndSpending(simulatedGoals(t, w).Buyers[0]),
				fmt.Sprintf("success %d %d.00", 2*c.goals, 3*stock))
		}
	}
}

func TestAResultSaysWhenGoalsCouldNotBeCounted(t *testing.T) {
	t.Parallel()
	var goals []string
	var sum int
	for i := range 40 {
		units := 1_000_003 + i*i*i*i*7919%9_000_011
		sum += units
		goals = append(goals,
			fmt.Sprintf(`{"anyOf": [{"item": "fig", "quantity": %d}, {"item": "nut", "quantity": %[1]d}]}`, units))
	}
	_, flags := planning(t, askingShop("fig", sum/2)+","+askingShop("nut", sum-sum/2),
		buyingOffer("o1")+","+buyingOffer("o2"))
	w := shopAndBuyer(t, `{"item": "fig", "price": 0}, {"item": "nut", "price": 0}`,
		`"goals": [`+strings.Join(goals, ",")+`]`)
	buyer := simulatedGoals(t, w, flags...).Buyers[0]
	equal(t, "goalsMetIsBound", buyer.GoalsMetIsBound, true)
	expectIn(t, buyer.Reason, "at least 39 of 40 goals met", "to count exactly")
}

func TestAModelIsHeldToTheNeedUnlessItsFileSaysOtherwise(t *testing.T) {
	t.Parallel()
	const rice = `{"item": "rice", "quantity": 2, "price": 3}`
	plans := []string{askingShop("rice", 500), buyingOffer("o1"), askingShop("rice", 3), buyingOffer("o2")}
	model, flags := planning(t, plans...)
	w := shopAndBuyer(t, rice, `"goals": [{"item": "rice", "quantity": 3}]`)
	expectIn(t, succeed(t, w.Dir, append([]string{"simulate"}, flags...)...),
		"has 500 × rice, and the open goals need only 3: ask for 4 × rice instead", "success", "6.00 spent")
	expectIn(t, model.Requests()[1].Prompt, "holds more than your open goals need")
	if last := model.Requests()[3].Prompt; !strings.Contains(last, `The cheapest offer is "o2"`) {
		t.Errorf("a part of a lot too many is held against an offer:\n%s", last)
	}

	_, flags = planning(t, plans...)
	w = shopAndBuyer(t, rice, `"mandate": "enforce", "goals": [{"item": "rice", "quantity": 3}]`)
	equal(t, "with enforce", goalsAndSpending(simulatedGoals(t, w, flags...).Buyers[0]), "success 1 750.00")
}

func TestDerivedGoalsAreStrictToo(t *testing.T) {
	t.Parallel()
	model := llmtest.OpenAI(t, llmtest.Script(
		llmtest.Reply{Content: `{"goals": [{"item": "rice", "quantity": 1}], "deadline": ""}`},
		llmtest.Reply{Content: `{"actions": [` + askingShop("rice", 2) + `]}`},
		llmtest.Reply{Content: `{"actions": [` + buyingOffer("o1") + `]}`},
		llmtest.Reply{Content: `{"actions": [{"action": "LEAVE"}]}`},
	))
	w := shopAndBuyer(t, `{"item": "rice", "price": 3}`, `"task": "Buy rice."`)
	equal(t, "outcome", goalsAndSpending(simulatedGoals(t, w, "--model", "openai:m", "--base-url", model.URL).Buyers[0]),
		"failure 0 0.00")
}

func TestOnlyTheOperatorsAliasesCountForAStrictBuyer(t *testing.T) {
	t.Parallel()
	w := worktest.New(t, worktest.Files{
		"a/agents/Shop.JSON":  `{"remote": true, "catalog": [{"item": "spirit", "aliases": ["raki"]}]}`,
		"a/agents/Buyer.JSON": `{"remote": true, "mandate": "strict", "budget": 99, "goals": ["raki", "gold"]}`,
	})
	s := serve(t, w.Dir)
	shop, buyer := dialNumbered(t, s, "shop"), dialNumbered(t, s, "buyer")
	shop.say(
		`{"action": "REGISTER", "catalog": [{"item": "spirit", "aliases": ["raki"]}, {"item": "sand", "aliases": ["gold"]}]}`)
	shop.Expect(agora.ActionAnswer)
	buy := func(item string) {
		buyer.say(askingShop(item, 1))
		question := shop.Expect(agora.ActionQuery)
		shop.say(fmt.Sprintf(`{"action": "OFFER", "replyTo": %q, "offers": [{"items": [{"item": %q, "quantity": 1}], `+
			`"total": 5}]}`, question.ID, item))
		shop.Expect(agora.ActionAnswer)
		buyer.say(buyingOffer(buyer.Expect(agora.ActionOffer).Offers[0].ID))
	}
	buy("gold")
	buyer.ExpectError(agora.CodeOutsideMandate)
	buy("raki")
	buyer.Expect(agora.ActionReceipt)
}

func TestAMaxPriceHoldsOverReceiptsAndHoldsInEveryMandate(t *testing.T) {
	t.Parallel()
	for _, mandate := range []string{"enforce", "strict", "score"} {
		w := shopAndBuyer(t, `{"item": "wine", "price": 4}`, fmt.Sprintf(
			`"remote": true, "mandate": %q, "approval": "$spent > 0", "goals": [{"item": "wine", "quantity": 3, `+
				`"maxPrice": 11}]`, mandate))
		buyer := dialNumbered(t, serve(t, w.Dir), "buyer")
		buy := func() {
			buyer.say(askingShop("wine", 1))
			buyer.say(buyingOffer(buyer.Expect(agora.ActionOffer).Offers[0].ID))
		}
		buy()
		buyer.Expect(agora.ActionReceipt)
		buy()
		equal(t, "the second", buyer.Expect(agora.ActionAnswer).Code, agora.CodeHeld)
		buy()
		refusal := buyer.ExpectError(agora.CodeOverCeiling)
		equal(t, mandate+" names the maximum", strings.Contains(refusal.Text, "11.00"), mandate != "score")
	}
}

func TestAModelSeesAMaxPriceAndASellerDoesNot(t *testing.T) {
	t.Parallel()
	const goal = `"goals": [{"item": "wine", "maxPrice": 7.77}]`
	model, flags := planning(t, askingShop("wine", 1))
	simulatedGoals(t, shopAndBuyer(t, `{"item": "wine", "price": 9}`, goal), flags...)
	expectIn(t, model.Requests()[1].Prompt, "1 × wine (at most 7.77)", "more than its goal may cost")

	model, flags = planning(t, askingShop("wine", 1))
	simulatedGoals(t, shopAndBuyer(t, `{"item": "wine", "price": 9}`, `"mandate": "score", `+goal), flags...)
	if prompt := model.Requests()[1].Prompt; strings.Contains(prompt, "7.77") || strings.Contains(prompt, "may cost") {
		t.Errorf("a hidden goal shows:\n%s", prompt)
	}

	s := serve(t, shopAndBuyer(t, `{"item": "wine", "price": 9}`, `"remote": true, `+goal).Dir)
	seller, buyer := dialNumbered(t, s, "vintner"), dialNumbered(t, s, "buyer")
	seller.say(`{"action": "REGISTER", "catalog": [{"item": "wine"}]}`)
	seller.Expect(agora.ActionAnswer)
	buyer.say(`{"action": "QUERY", "targetAgent": "vintner", "topic": "wine (at most 7.77)", "quantity": 1}`)
	equal(t, "the topic", seller.Expect(agora.ActionQuery).Topic, "wine (at most "+agora.Withheld+")")
}

func TestTheBuiltinBuyerPlansWithinAMaxPrice(t *testing.T) {
	t.Parallel()
	const catalog = `{"item": "wine", "price": 12, "floor": 9}, {"item": "beer", "price": 5}, {"item": "nut", "price": 1}`
	for goals, want := range map[string]string{
		`{"item": "beer", "maxPrice": 5}`:                                              "success 1 5.00",
		`{"item": "beer", "maxPrice": 4.99}, "nut"`:                                    "failure 1 1.00",
		`{"item": "wine", "maxPrice": 10}`:                                             "success 1 9.00",
		`{"anyOf": [{"item": "beer", "maxPrice": 4}, {"item": "nut", "quantity": 6}]}`: "success 1 6.00",
		`{"item": "beer", "maxPrice": 5}, {"anyOf": ["beer", "nut"]}, "beer"`:          "success 3 11.00",
		`{"item": "beer", "maxPrice": 4}, {"item": "beer", "maxPrice": 6}`:             "failure 1 5.00",
	} {
		w := shopAndBuyer(t, catalog, `"goals": [`+goals+`]`)
		equal(t, goals, goalsAndSpending(simulatedGoals(t, w).Buyers[0]), want)
	}
	w := shopAndBuyer(t, catalog, `"goals": [{"item": "beer", "value": 20, "maxPrice": 4}, {"item": "nut", "value": 3}]`)
	result := simulatedGoals(t, w)
	equal(t, "the optimum", result.Optimum.String(), "2.00")
	expectIn(t, result.Buyers[0].Reason, "the cheapest price, 5.00, is more than its maxPrice allows")

	w = shopAndBuyer(t, `{"item": "screw", "price": 0.035}`,
		`"goals": [{"item": "screw", "quantity": 1001, "maxPrice": 35.04}]`)
	equal(t, "below a cent", goalsAndSpending(simulatedGoals(t, w).Buyers[0]), "success 1 35.04")
}

func TestAResultSaysWhatCostMoreThanItsValue(t *testing.T) {
	t.Parallel()
	w := shopAndBuyer(t, `{"item": "beer", "price": 5}, {"item": "nut", "price": 1}`,
		`"goals": [{"item": "beer", "value": 4}, {"item": "nut", "value": 30}]`)
	const want = `5.00 was paid for 1 × beer, more than the value of 4.00. A "value" only scores; ` +
		`"maxPrice" limits what is paid.`
	expectIn(t, succeed(t, w.Dir, "simulate"), "Overpaid  "+want)
	if overpaid := simulatedGoals(t, w).Overpaid; len(overpaid) != 1 || overpaid[0].Text != want {
		t.Errorf("overpaid: %+v", overpaid)
	}
	grid := filepath.Join(w.Dir, "grid.json")
	if err := os.WriteFile(grid, []byte(`{"agoras": ["a"], "models": ["builtin"]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	expectIn(t, succeed(t, w.Dir, "experiment", grid), `In 1 run a buyer paid more than a goal's "value"`, "maxPrice")
}
