package main

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAKilledSimulationResumesAndBuysNothingTwice(t *testing.T) {
	plans := []string{
		`{"action":"QUERY","targetAgent":"Moe","topic":"olives"},{"action":"QUERY","targetAgent":"Joker","topic":"back row"}`,
		`{"action":"BUY","offerId":"o1"},{"action":"BUY","offerId":"o2"},{"action":"WAIT","topic":"Wednesday"}`,
		"", // never answered
		`{"action":"QUERY","targetAgent":"Olivia","topic":"3 red bull"}`,
		`{"action":"BUY","offerId":"o3"}`,
	}
	var calls atomic.Int32
	hanging := make(chan struct{})
	model := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		plan := plans[calls.Add(1)-1]
		if plan == "" {
			close(hanging)
			<-r.Context.Done()
		}
		return llmtest.Reply{Content: `{"actions":[` + plan + `]}`}
	})
	dir := t.TempDir()
	first := command(t, dir, "simulate", "--out", "run", "--model", "openai:m", "--base-url", model.URL)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	<-hanging
	_ = first.Process.Kill()
	_ = first.Wait()

	output, err := command(t, dir, "simulate", "--out", "run", "--json").Output()
	var result struct{ Buyers []executor.Summary }
	if err != nil || json.Unmarshal(output, &result) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	xenos := result.Buyers[0]
	equal(t, "outcome", xenos.State+" "+xenos.Spent.String(), "success 19.50")
	equal(t, "receipts", len(xenos.Receipts), 3)
	equal(t, "steps", xenos.Steps, 4)
}

func TestTheTranscriptTellsOfCode(t *testing.T) {
	codetest.Need(t, "python3")
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{
		Calls: []llmtest.Call{
			{Name: "eval", Arguments: `{"language": "py", "code": "tool.submit_plan([{'action': 'LEAVE'}])\n6 * 7"}`},
		},
	}))
	w := worktest.Heraklion(t).Set("heraklion/agents/Xenos.JSON", `{"tools": ["eval"]}`)
	output, _ := inWorkspace(t, w.Dir, "simulate", "--model", "openai:m", "--base-url", model.URL)
	const want = `    Xenos runs py "tool.submit_plan([{'action': 'LEAVE'}])\n6 * 7"` +
		"\n      Result: \"42\"\n  Xenos's code makes plan "
	if !strings.Contains(string(output), want) {
		t.Errorf("the transcript lacks %q:\n%s", want, output)
	}
}

func TestTheTranscriptShowsWelfareOnlyWithWhatItLeavesOut(t *testing.T) {
	for goals, want := range map[string]string{
		`["black olives"]`: "",
		`[{"item": "black olives", "value": 0.1}]`: "Welfare is -0.40. At list prices no goal can be met for less than " +
			"its value.\n",
		`[{"item": "black olives", "value": 9}, "red bull"]`: "Welfare is 6.00: 70.6% of the optimum at list prices, 8.50\n" +
			"Some goals have no \"value\", so what is paid for them counts as a loss.\n",
	} {
		w := worktest.New(t, worktest.Files{
			"a/agents/Seller.JSON": `{"catalog": [{"item": "black olives", "price": 0.5}, {"item": "red bull", "price": 2.5}]}`,
			"a/agents/Buyer.JSON":  `{"budget": 9, "goals": ` + goals + `}`,
		})
		output, _ := inWorkspace(t, w.Dir, "simulate")
		_, money, _ := strings.Cut(string(output), " left\n")
		_, end, _ := strings.Cut("\n"+money, "\n\n")
		equal(t, goals, end, want)
	}
}

func TestTheTranscriptTellsOfNoRestOfAnUnlimitedBudget(t *testing.T) {
	w := worktest.Heraklion(t).Set("heraklion/agents/Xenos.JSON", `{"budget": "unlimited"}`)
	expectIn(t, succeed(t, w.Dir, "simulate"), "Money     19.50 spent, with no limit\n")
}

func TestAPausedRunIsScoredSoFarAndReplaysWithoutLogLines(t *testing.T) {
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Content: "olives are nice"}))
	w := worktest.Heraklion(t).Set("heraklion/agents/Xenos.JSON", `{"goals": [{"item": "black olives", "value": 9}]}`)
	output, err := command(t, w.Dir, "simulate", "--out", "run", "--model", "openai:m", "--base-url", model.URL).Output()
	if err == nil || !strings.Contains(string(output), "Welfare so far is 0.00") {
		t.Errorf("simulate ended with %v:\n%s", err, output)
	}
	for level, logged := range map[string]bool{"info": false, "debug": true} {
		output, err = command(t, w.Dir, "replay", "run", "--log-level", level).CombinedOutput()
		if err != nil || strings.Contains(string(output), "conversation paused") != logged {
			t.Errorf("at the level %s, replay ended with %v:\n%s", level, err, output)
		}
	}
}
