package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// orchard has a buyer whose goals are hidden, and a model that quotes its task or, asked for a plan, leaves.
func orchard(t *testing.T) (worktest.Workspace, *llmtest.Server) {
	model := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		if !strings.Contains(r.Body, "sellerMust") {
			return llmtest.Reply{Content: `{"actions":[{"action":"LEAVE"}]}`}
		}
		return llmtest.Reply{Content: `{"goals":[{"item":"figs"},{"item":"plum jam"}],"sellerMust":["organic"]}`}
	})
	return worktest.New(t, worktest.Files{
		"models.JSON":      `{"m": {"provider": "openai", "model": "m", "baseUrl": "` + model.URL + `"}}`,
		"a/agora.JSON":     `{"clock": {"start": "2025-03-03"}}`,
		"a/agents/Bo.JSON": `{"catalog": [{"item": "figs", "price": 1}, {"item": "plum jam", "price": 1}]}`,
		"a/agents/Cy.JSON": `{"tags": ["organic"],
			"catalog": [{"item": "figs", "price": 2}, {"item": "plum jam", "price": 3}]}`,
		"a/agents/Ann.JSON": `{"budget": 20, "mandate": "score",
			"task": "Find an organic farm that has 3 figs and plum jam.",
			"goals": [{"allOf": [{"item": "figs", "quantity": 3}, "plum jam"],
				"sellerTags": ["organic"], "value": 15}]}`,
	}), model
}

func typing(t *testing.T, input, dir string, args ...string) *background {
	cmd := command(t, dir, args...)
	cmd.Stdin = strings.NewReader(input)
	return launch(t, cmd)
}

func TestARunWaitsForItsGoalsToBeCorrectedAndReplays(t *testing.T) {
	t.Parallel()
	w, model := orchard(t)
	first := typing(t, "", w.Dir, "simulate", "--model", "m", "--planner", "builtin", "--confirm", "--out", "run")
	first.awaitExit(exitUnfinished, "Ann is waiting: waiting for its goals to be confirmed")
	first.awaitOutput("3 × figs + 1 × plum jam on one receipt from a seller tagged organic")
	second := typing(t, "perhaps\n{\"goal\": []}\n{\"goals\": [\"figs\"]}\n", w.Dir, "simulate", "--out", "run")
	second.awaitExit(exitDone, "1.00 spent of 20.00")
	second.awaitOutput(`"goal"`)
	typing(t, "", w.Dir, "replay", "run").awaitExit(exitDone, "")
	equal(t, "calls", len(model.Requests()), 1)
	typing(t, "", w.Dir, "simulate", "--out", "run", "--planner", "model").awaitExit(exitUsage, "another --planner")
	typing(t, "", w.Dir, "simulate", "--planner", "code").awaitExit(exitUsage, "model or builtin")
}

func TestAnExperimentComparesPlanners(t *testing.T) {
	t.Parallel()
	w, _ := orchard(t)
	grid := []byte(`{"agoras": "a", "models": "m"}`)
	if err := os.WriteFile(filepath.Join(w.Dir, "grid.json"), grid, 0o600); err != nil {
		t.Fatal(err)
	}
	run := typing(t, "", w.Dir, "experiment", "grid.json", "--planner", "model,builtin", "--require", "$share == 1")
	run.awaitExit(exitUnfinished, "is not met for:\n  a, m, buyers.planner=model")
	typing(t, "", w.Dir, "experiment", "grid.json", "--planner", "builtin", "--require", "$share == 1 and $calls == 1").
		awaitExit(exitDone, "")
}

func TestAJoinedBuyerReadsItsTaskWithTheDirectorysAnswers(t *testing.T) {
	t.Parallel()
	w, _ := orchard(t)
	s := serve(t, w.Set("a/agents/Ann.JSON", `{"remote": true}`).Dir)
	typing(t, "yes\n", w.Dir, "join", "a", "Ann", "--broker", "tcp://"+s.mqtt,
		"--model", "m", "--planner", "builtin", "--confirm").awaitExit(exitDone, "3 × figs + 1 × plum jam from Cy for 9.00")
}
