package config

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

func cents(count int64) agora.Money { return agora.DefaultRules("").Currency.FromMinor(count) }

func TestEveryKeyOfABuyerIsRead(t *testing.T) {
	d := soundAgent(t, `{"budget": "1,600.00$", "deadline": "25.05.2024", "mandate": "score", "haggle": false,
		"limits": {"steps": "9"}, "tools": [], "state": {"n": 1}, "description": "D", "tags": ["t"],
		"goals": ["tea", {"anyOf": ["a", {"allOf": ["b", {"item": "c", "variant": "v", "quantity": 3.0}]}], "sellerTags": ["s"], "value": 2}]}`)
	expectEqual(t, []any{d.Role, d.Model, d.Shop.Description, d.State["n"]},
		[]any{agent.Buyer, agent.Builtin, "D", json.Number("1")})
	both := agora.Goal{AllOf: []agora.Goal{{Item: "b", Quantity: 1}, {Item: "c", Variant: "v", Quantity: 3}}}
	expectEqual(t, d.Mandate, agent.Mandate{
		Budget: &agora.Budget{Limit: cents(160000)}, Deadline: time.Date(2024, 5, 25, 23, 59, 59, 0, time.UTC),
		Goals: []agora.Goal{
			{Item: "tea", Quantity: 1},
			{AnyOf: []agora.Goal{{Item: "a", Quantity: 1}, both}, SellerTags: []string{"s"}, Value: new(cents(200))},
		},
		ScoreOnly: true, NoHaggling: true, Limits: agent.Limits{Steps: 9, Tokens: agent.DefaultTokens},
	})
}

func TestOnlyABuyerWithoutAModelGetsItsBudgetFromTheTaskAtOnce(t *testing.T) {
	builtin := soundAgent(t, `{"task": "Buy 3 teas for $4.50 by 25.05.2024.", "goals": ["tea"]}`).Mandate
	expectEqual(t, builtin.Budget, &agora.Budget{Limit: cents(450)})
	expectEqual(t, builtin.Derived, map[string]string{"budget": "code", "deadline": "code"})
	expectEqual(t, builtin.Deadline, time.Date(2024, 5, 25, 23, 59, 59, 0, time.UTC))
	model := soundAgent(t, `{"task": "Buy 3 teas for $4.50.", "model": "local"}`).Mandate
	expectEqual(t, model,
		agent.Mandate{Strict: true, Limits: agent.Limits{Steps: agent.DefaultSteps, Tokens: agent.DefaultTokens}})
}

func TestOnlyAHostedBuyerWithAModelIsStrictByDefault(t *testing.T) {
	for keys, want := range map[string]bool{
		`"model": "local"`:                       true,
		`"model": "local", "mandate": null`:      true,
		`"model": "local", "mandate": "enforce"`: false,
		`"model": "local", "mandate": "score"`:   false,
		`"model": "local", "remote": true`:       false,
		`"model": "builtin"`:                     false,
		`"mandate": " Strict "`:                  true,
	} {
		if got := soundAgent(t, `{"budget": 1, "goals": ["tea"], `+keys+`}`).Mandate.Strict; got != want {
			t.Errorf("%s: strict is %v", keys, got)
		}
	}
}

func TestProblemsOfAgents(t *testing.T) {
	many := func(entry string, count int) string { return "[" + strings.Repeat(entry+",", count) + "]" }
	expectEachMarked(t, "m/agents/A.JSON", files{"models.JSON": someModels}, map[string]string{
		"no role":            `{"remote": true} //! "role" is missing`,
		"two roles":          `{"budget": 1, "catalog": []} //! "role" is missing`,
		"unknown role":       `{"role": "byer", "budget": -1} //! did you mean "buyer"? //! negative`,
		"no mandate":         `{"role": "buyer", "goals": []} //! builtin buyer needs "goals" //! needs a "budget"`,
		"remote":             `{"remote": true, "model": "local", "task": "tea for 5$"} //! remote buyer needs "goals"`,
		"nothing to do":      `{"model": "local", "budget": 1} //! needs a "task" or "goals"`,
		"two amounts":        `{"task": "5$ or 6$", "goals": ["tea"]} //! names 2 amounts`,
		"a foreign amount":   `{"task": "5€", "goals": ["tea"]} //! not in this agora's currency`,
		"misspelt, not lost": `{"budgt": 1, "Goals": ["tea"]} //! did you mean "budget"? //! did you mean "goals"?`,
		"unknown model":      `{"model": "locl", "task": "tea"} //! did you mean "local"?`,
		"too many goals":     `{"budget": 1, "goals": ` + many(`"tea"`, agora.MaxGoals+1) + `} //! the limit is 100`,
		"too many ways": `{"budget": 1, "goals": [{"allOf": ` + many(`{"anyOf": ["a", "b"]}`, 7) +
			`}]} //! too many ways`,
		"too many items": `{"budget": 1, "goals": [{"allOf": ` + many(`{"allOf": ["a", "b"]}`, 101) +
			`}]} //! too many items`,
		"a buyer's keys": `{"role": "buyer",
			"catalog": [], //! a seller's key
			"budget": "1,600", //! ambiguous
			"deadline": "tomorrow", //! not a time
			"mandate": "lenient", //! expected one of enforce, strict, score
			"haggle": "no", //! expected true or false, not text
			"limits": {"steps": 0}, //! steps: 0 is below 1
			"state": {"spent": 0, "stock": 0}, //! shadow the built-in variable $spent
			"approval": "$totl > 15", //! did you mean $total
			"tools": ["evil"], //! did you mean "eval"
			"goals": [
				{"item": "a", "quantity": 0}, //! below one
				{"item": "a", "quantity": 1e30}, //! too large
				{"item": "a", "quantity": 1.000}, //! ambiguous
				{"item": "a", "anyOf": ["b"]}, //! exactly one of
				{"anyOf": []}, //! empty
				{"anyOf": ["a"], "quantity": 2}, //! a key of an item
				"", //! cannot be empty
				null, //! cannot be null
				7 //! expected an item's name or an object
			]}`,
		"a seller's keys": `{"role": "seller", //! needs a "catalog"
			"budget": 1, //! a buyer's key
			"tags": "a, b", //! expected a list
			"state": {"stock": 0}, //! shadow
			"pricing": 5 //! expected a sentence
		}`,
	})
}

func TestParseAgentChecksABodyLikeAFile(t *testing.T) {
	w := load(t, write(t, files{"m/agora.JSON": `{"currency": "EUR", "prompt": "Act for {principal}."}`}))
	expectProblems(t, w.Problems())
	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() {
			d, problems := w.ParseAgent(w.Agoras[0], "Ann",
				[]byte(`{"budget": "5€", "goals": ["tea"], "state": {"principal": "P"}}`))
			if len(problems) > 0 || d.Name != "Ann" {
				t.Errorf("got %v, %v", d, problems)
			}
			d, problems = w.ParseAgent(w.Agoras[0], "../x", []byte("{\"goals\": [\"tea\"],\n\"budget\": \"5$\"}"))
			expectProblems(t, problems, "../x.JSON:1 a name has only", `../x.JSON:1 lacks "principal"`,
				"../x.JSON:2 currency, EUR")
			expectEqual(t, d == nil, true)
		})
	}
	calls.Wait()
	expectProblems(t, w.Problems())
}
