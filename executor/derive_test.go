package executor_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/llmtest"
)

const proseOnly = `{"goals": null, "budget": null, "deadline": null, "task": %q}`

var derived = llmtest.Reply{Content: `{"budget": 1000, "deadline": "2024-05-25", "goals": [
	{"anyOf": [{"item": "pink olives", "quantity": 3}, {"item": "black olives", "quantity": 4}]},
	{"anyOf": [{"item": "red bull", "quantity": 3}]}, {"item": "shakira concertticket"}]}`}

func TestGoalsAndDeadlineComeFromAModelAndTheBudgetFromCode(t *testing.T) {
	w, server := withModel(t, llmtest.Script(append(plans(derived), story()...)...))
	m := open(t, w.Set(xenosFile,
		fmt.Sprintf(proseOnly, "Get 3 pink or 4 black olives, 3 red bull and a Sharkira ticket, for 20$ by 25.05.2024.")))
	first := m.call()
	equal(t, "steps and calls", fmt.Sprint(first.Steps, first.Calls), "1 2")
	contains(t, server.Requests()[0].Prompt, "Shakira concert ticket", "2024-05-20")

	expect(t, m.run(), "success finished 19.50")
	file := m.onDisk()
	equal(t, "budget and deadline", fmt.Sprint(file.Budget, " ", file.Deadline.Format(time.DateTime)),
		"20.00 2024-05-25 23:59:59")
	equal(t, "derived", fmt.Sprint(file.Derived), "map[budget:code deadline:model goals:model]")
	equal(t, "the goal that lacks a space", file.Goals[2].Item, "Shakira concert ticket")
}

func TestATaskWithoutExactlyOneAmountPausesUntilTheAgentIsMended(t *testing.T) {
	for task, cause := range map[string]string{
		"Get olives.":                        "0 amounts",
		"Get olives for 3$ and cans for 8$.": "2 amounts",
		"Get olives for 20€.":                "currency",
		"Spend $1,600.":                      "ambiguous",
	} {
		w, server := withModel(t, llmtest.Script(append(plans(derived), story()...)...))
		m := open(t, w.Set(xenosFile, fmt.Sprintf(proseOnly, task)))
		expect(t, m.run(), "entering paused 0.00", `add "budget"`, cause)
		equal(t, "model calls", len(server.Requests()), 0)

		_, _, err := m.PutAgent(m.ctx, "Xenos", "heraklion",
			fmt.Appendf(nil, `{"model": "m", "budget": 20, "task": %q}`, task))
		check(t, err)
		expect(t, m.run(), "success finished 19.50")
	}
}

func TestATaskWithoutGoalsPauses(t *testing.T) {
	w := scripted(t, llmtest.Reply{Content: `{"goals": []}`}).
		Set(xenosFile, fmt.Sprintf(proseOnly, "Have a nice day with 20$."))
	expect(t, open(t, w).run(), "entering paused 0.00", `add "goals"`)
}
