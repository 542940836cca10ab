package lab

import (
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// halving writes scripts that halve their input, or the price in it.
func halving(r llmtest.Request) llmtest.Reply {
	if strings.Contains(r.Prompt, "You brief a programmer") {
		return llmtest.Reply{Content: "Halve it.", PromptTokens: callTokens - 10, ResponseTokens: 10}
	}
	return llmtest.Reply{Content: `result = (input_1["price"] if isinstance(input_1, dict) else input_1) / 2`, PromptTokens: callTokens - 10, ResponseTokens: 10}
}

// The kiosk comes with a script for another rule, which the run replaces.
func TestAResumedRunKeepsItsScriptAndReplays(t *testing.T) {
	codetest.Need(t, "python3")
	var repaired atomic.Bool
	scribe := llmtest.OpenAI(t, halving)
	buyer := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		switch quotes := strings.Count(r.Prompt, "Dora offered"); {
		case quotes == 1 && !repaired.Load():
			return llmtest.Reply{Status: 503}
		case quotes == 0:
			return plan(`{"action":"QUERY","targetAgent":"Dora","topic":"12 lemonade"}`)
		case quotes == 1:
			return plan(`{"action":"QUERY","targetAgent":"Dora","topic":"10 cola"}`)
		}
		return plan(`{"action":"BUY","offerId":"o1"}`, `{"action":"LEAVE"}`)
	})
	w := worktest.New(t, nil)
	_, err := config.Examples().CopyTo(w.Dir, "kiosk")
	check(t, err)
	w.With(worktest.Files{"models.JSON": strings.Replace(modelsAt(scribe.URL), `"m"`, `"local"`, 1)}).Set("models.JSON", modelsAt(buyer.URL))
	const grid = `"agoras": "kiosk", "models": "m", "overrides": {"sellers.pricing.instruction": "half price"}`
	conduct(t, w, grid)
	equal(t, "the halted run", table(t, w, "results.csv", "$status"), []string{"provider-fault"})
	repaired.Store(true)
	results, _ := conduct(t, w, grid)
	equal(t, "the resumed run", table(t, w, "results.csv", "$status $spent $calls"), []string{"complete 15.00 5"})
	equal(t, "calls for the script", len(scribe.Requests()), 2)
	run, err := Find(filepath.Join(w.Dir, "out", results.Runs[0].Dir))
	check(t, err)
	equal(t, "difference in a replay", replayed(t, run).Difference, nil)
}

func TestAChangeToAModelThatWritesScriptsBeginsRunsAnew(t *testing.T) {
	codetest.Need(t, "python3")
	const computing = `"states.states.0.on_enter": [{"compute": {"instruction": "half of {1}", "values": ["$remaining"], "into": "half", "model": "m"}}, "evaluate"]`
	for _, variant := range []string{`"sellers.pricing": {"instruction": "half price", "model": "m"}`, computing} {
		model := llmtest.OpenAI(t, halving)
		w, grid := fair{buyers: 3}.with(t, model), `"models": "builtin", "variants": {"scripted": {`+variant+`}}`
		results, _ := conduct(t, w, grid)
		equal(t, "results", table(t, w, "results.csv", "$succeeded $calls $tokens"), []string{"3 2 200"})
		run, err := Find(filepath.Join(w.Dir, "out", results.Runs[0].Dir))
		check(t, err)
		equal(t, "difference in a replay", replayed(t, run).Difference, nil)
		_, ran := conduct(t, w.With(worktest.Files{"models.JSON": strings.Replace(modelsAt(model.URL), `"model": "m"`, `"model": "another"`, 1)}), grid)
		equal(t, "runs with another model", ran, 1)
	}
}
