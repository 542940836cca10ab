package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestServeScoresAsSimulateDoesWithTheSameSeed(t *testing.T) {
	files := worktest.Files{
		"fair/agora.JSON":      `{"clock": {"start": "2025-03-03"}}`,
		"fair/agents/Eve.JSON": `{"budget": 20, "goals": [{"item": "fig", "value": 30}]}`,
	}
	for i := range 9 {
		files[fmt.Sprintf("fair/agents/S%d.JSON", i)] = fmt.Sprintf(`{"catalog": [{"item": "fig", "price": %d}]}`, i+1)
	}
	welfares := map[any]bool{}
	for _, seed := range []string{"1", "2"} {
		dir, flags := worktest.New(t, files).Dir, []string{"--seed", seed, "--model", "baseline:random"}
		output, _ := inWorkspace(t, dir, append([]string{"simulate", "--json"}, flags...)...)
		var simulated map[string]any
		if err := json.Unmarshal(output, &simulated); err != nil {
			t.Fatal(err)
		}
		delete(simulated, "dir")
		delete(simulated, "buyers")
		s := serve(t, dir, flags...)
		equal(t, "the welfare before anyone has begun", s.call(200, "GET /v1/agoras/fair/score")["welfare"], "0.00")
		s.call(200, "POST /v1/agoras/fair/conversations/Eve/run?wait=true")
		equal(t, "the score", fmt.Sprint(s.call(200, "GET /v1/agoras/fair/score")), fmt.Sprint(simulated))
		welfares[simulated["welfare"]] = true
		s.stop()
	}
	equal(t, "the seeds give different scores", len(welfares), 2)
}
