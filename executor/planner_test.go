package executor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const quotesOfXenos = `{"seller":"","goals":[{"item":"pink olives","quantity":3},{"item":"black olives","quantity":4},
	{"item":"red bull","quantity":3},{"item":"Shakira concert ticket","quantity":1}],
	"sellerMust":[],"dates":["by 25.05.2024"]}`

// withPlanner returns Heraklion with a Xenos whose model only reads its task.
func withPlanner(t *testing.T, changes string, replies ...string) (worktest.Workspace, *llmtest.Server) {
	var script []llmtest.Reply
	for _, reply := range replies {
		script = append(script, llmtest.Reply{Content: reply, PromptTokens: 400, ResponseTokens: 25})
	}
	w, server := withModel(t, llmtest.Script(script...))
	return w.Set(xenosFile, `{"planner": "builtin"}`).Set(xenosFile, changes), server
}

func TestOneCallReadsTheTaskAndCodeShops(t *testing.T) {
	w, server := withPlanner(t, `{"goals": null, "budget": null, "deadline": null}`, quotesOfXenos)
	got := open(t, w).run()
	expect(t, got, "success finished 19.50")
	equal(t, "usage", fmt.Sprint(got.Model, " ", got.Calls, " ", got.Tokens), "m 1 425")
	equal(t, "goals", fmt.Sprint(got.DerivedGoals),
		"[3 × pink olives or 4 × black olives 3 × red bull 1 × Shakira concert ticket]")
	equal(t, "limits", fmt.Sprint(got.Budget, " ", got.Deadline.Format("2006-01-02 15:04")), "20.00 2024-05-25 23:59")
	contains(t, server.Requests()[0].Body, `"temperature":0`)
	if prompt := server.Requests()[0].Body; strings.Contains(prompt, "cured in brine") {
		t.Errorf("the model was shown a seller's description: %s", prompt)
	}
}

func TestHiddenGoalsScoreAndAreNotShoppedFor(t *testing.T) {
	w, server := withPlanner(t, `{"mandate": "score", "task": "Get 4 black olives.", "goals": ["red bull"]}`,
		`{"goals":[{"item":"black olives","quantity":4}]}`)
	m := open(t, w)
	got := m.run()
	expect(t, got, "failure finished 2.00", "missing: 1 × red bull")
	equal(t, "derived", fmt.Sprint(got.DerivedGoals), "[4 × black olives]")
	seen := server.Requests()[0].Body
	for _, entry := range m.file("Xenos").Conversation {
		if entry.Evaluation != nil {
			seen += entry.Prompt.String() + entry.Response
		}
	}
	if strings.Contains(seen, "red bull") {
		t.Errorf("the hidden goal was seen: %s", seen)
	}
}

func TestDerivedAndHiddenGoalsEachSeeTheirTags(t *testing.T) {
	w, _ := withPlanner(t, `{"mandate": "score", "task": "Get 4 black olives from a local seller.",
		"goals": [{"item": "black olives", "quantity": 4, "sellerTags": ["organic"]}]}`,
		`{"goals":[{"item":"black olives","quantity":4}],"sellerMust":["local"]}`)
	w.With(worktest.Files{"heraklion/agents/Nia.JSON": `{"tags": ["local", "organic"],
		"catalog": [{"item": "black olives", "quantity": 4, "price": 3}]}`})
	expect(t, open(t, w).run(), "success finished 3.00")
}

func TestGivenGoalsNeedNoReading(t *testing.T) {
	w, server := withPlanner(t, `{}`, quotesOfXenos)
	expect(t, open(t, w).run(), "success finished 19.50")
	equal(t, "calls", len(server.Requests()), 0)
}

func TestAnOmissionIsAskedAgainAndThenEndsTheMission(t *testing.T) {
	const forgetful = `{"goals":[{"item":"black olives","quantity":4}]}`
	const task = `{"goals": null, "task": "Get 4 black olives and 3 cans of red bull."}`
	w, server := withPlanner(t, task, forgetful)
	got := open(t, w).run()
	expect(t, got, "failure finished 0.00", `the task is unclear: Is "red bull" wanted too?`)
	equal(t, "calls", got.Calls, 2)
	equal(t, "goals and proposals", fmt.Sprint(len(got.Goals), len(got.DerivedGoals)), "0 1")
	contains(t, server.Requests()[1].Prompt, `"red bull" is missing`)

	w, _ = withPlanner(t, task, forgetful, `{"goals":[{"item":"black olives"},{"item":"red bull"}]}`)
	expect(t, open(t, w).run(), "success finished 9.50")
}

const confirming = `{"goals": null, "confirmGoals": true}`

func TestNothingIsBoughtUntilTheGoalsAreConfirmed(t *testing.T) {
	w, server := withPlanner(t, confirming, quotesOfXenos)
	m := open(t, w)
	expect(t, m.run(), "entering waiting 0.00", "waiting for its goals to be confirmed")
	expect(t, m.call(), "entering waiting 0.00", "waiting for its goals to be confirmed")
	check(t, m.Close())

	m = open(t, w)
	got := m.run()
	equal(t, "after a restart", fmt.Sprint(got.Unconfirmed, len(got.DerivedGoals), got.Steps), "true 3 0")
	expect(t, m.must(m.ConfirmGoals(m.ctx, "Xenos", "heraklion", nil, false)), "entering idle 0.00")
	expect(t, m.run(), "success finished 19.50")
	equal(t, "calls", len(server.Requests()), 1)
}

func TestAPersonAnswersAQuestionByCorrectingTheGoals(t *testing.T) {
	w, _ := withPlanner(t, confirming, `{"goals":[{"item":"beer","quantity":2}]}`)
	m := open(t, w.Set(xenosFile, `{"task": "Get 2 beers.", "budget": null}`))
	expect(t, m.run(), "entering waiting 0.00", `waiting for an answer: No seller lists "beer"`, "the most to spend")
	confirm := func(corrections string) error {
		_, err := m.ConfirmGoals(m.ctx, "Xenos", "heraklion", []byte(corrections), true)
		return err
	}
	contains(t, fmt.Sprint(confirm(``)), `give "budget"`)
	contains(t, fmt.Sprint(confirm(`{"goals": [{"item": "red bull", "maxprize": 1}]}`)), "maxprize")
	check(t, confirm(`{"goals": [{"item": "black olives", "quantity": 4}], "budget": "5$"}`))
	got := m.eventuallyFinished()
	expect(t, got, "success finished 2.00")
	equal(t, "summary", fmt.Sprint(got.Confirmed, got.Questions, got.Budget), "true [] 5.00")
	contains(t, fmt.Sprint(confirm(``)), "has ended")
}

func TestATaskOnlyTightensTheBudget(t *testing.T) {
	for limit, want := range map[string]string{"1$": "1.00", "90$": "20.00"} {
		w, _ := withPlanner(t, `{"goals": null, "task": "Get 4 black olives. Spend at most `+limit+`."}`,
			`{"goals":[{"item":"black olives","quantity":4}]}`)
		equal(t, "the budget", open(t, w).run().Budget.String(), want)
	}
}
