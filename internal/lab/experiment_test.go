package lab

import (
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func newExperiment(t *testing.T, w worktest.Workspace, grid string) (*Experiment, error) {
	t.Helper()
	file := filepath.Join(w.Dir, "grid.JSON")
	if !strings.Contains(grid, `"agoras"`) {
		grid = `"agoras": "fair", ` + grid
	}
	check(t, os.WriteFile(file, []byte("{"+grid+"}"), 0o600))
	workspace, err := config.Load(w.Dir, "")
	check(t, err)
	read, err := workspace.ReadExperiment(file)
	if err != nil {
		return nil, err
	}
	return NewExperiment(workspace, read, filepath.Join(w.Dir, "out"), Outsiders{})
}

// conduct returns the results, and how many runs it took.
func conduct(t *testing.T, w worktest.Workspace, grid string) (results report.Results, ran int) {
	t.Helper()
	e, err := newExperiment(t, w, grid)
	check(t, err)
	check(t, e.Run(t.Context(), executor.Options{}, func(report.Run) { ran++ }))
	return e.Results(), ran
}

// table returns some columns of a CSV file, a row to a string.
func table(t *testing.T, w worktest.Workspace, name, columns string) (rows []string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(w.Dir, "out", name))
	check(t, err)
	records, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	check(t, err)
	for _, record := range records[1:] {
		byColumn := map[string]string{}
		for i, column := range records[0] {
			byColumn[column] = record[i]
		}
		rows = append(rows, os.Expand(columns, func(column string) string { return byColumn[column] }))
	}
	return rows
}

func TestAGridRunsEachCellOnce(t *testing.T) {
	model := llmtest.OpenAI(t, shopper)
	w := fair{buyers: 2}.with(t, model)
	const grid = `"models": ["builtin", "m"], "overrides": {"sellers.catalog.*.price": [2, 4]}, "seeds": `
	conduct(t, w, grid+"1")
	equal(t, "results", table(t, w, "results.csv", "$model ${sellers.catalog.*.price}: $welfare of $optimum, $spent spent, $calls calls, $tokens tokens"), []string{
		"builtin 2: 6.00 of 6.00, 4.00 spent, 0 calls, 0 tokens", "builtin 4: 2.00 of 2.00, 8.00 spent, 0 calls, 0 tokens",
		"m 2: 6.00 of 6.00, 4.00 spent, 4 calls, 400 tokens", "m 4: 2.00 of 2.00, 8.00 spent, 4 calls, 400 tokens",
	})
	results, ran := conduct(t, w, grid+"2")
	equal(t, "runs for one more seed, complete runs and calls", []int{ran, results.Count(report.Complete), len(model.Requests())}, []int{4, 8, 16})

	run, err := Find(filepath.Join(w.Dir, "out", results.Runs[3].Dir))
	check(t, err)
	equal(t, "difference in a replay", replayed(t, run).Difference, nil)

	_, ran = conduct(t, w.With(worktest.Files{"fair/agents/Cy.JSON": `{"catalog": [{"item": "date", "price": 1}]}`}), grid+"1")
	equal(t, "runs after the agora has changed", ran, 4)
}

func TestTheTokenCapHoldsAndChangesNoRun(t *testing.T) {
	const grid = `"seeds": 3, "parallel": 3`
	free := scarce.with(t, llmtest.OpenAI(t, shopper))
	want, _ := conduct(t, free, grid)

	model := llmtest.OpenAI(t, unsteady(shopper))
	w := scarce.with(t, model)
	for range 2 {
		stopped, _ := conduct(t, w, grid+`, "maxTokens": 2050`)
		equal(t, "calls and complete runs under the cap", []int{len(model.Requests()), stopped.Count(report.Complete)}, []int{2050 / callTokens, 0})
	}
	if outcomes := table(t, w, "missions.csv", "$outcome"); !slices.Contains(outcomes, "pending") || slices.Contains(outcomes, "stopped") {
		t.Errorf("the missions that the cap halted are %v", outcomes)
	}
	got, _ := conduct(t, w, grid)
	calls := 0
	for i, run := range got.Runs {
		calls += run.Calls
		equal(t, "difference", difference(t, filepath.Join(free.Dir, "out", want.Runs[i].Dir), filepath.Join(w.Dir, "out", run.Dir)), nil)
	}
	equal(t, "calls paid for", len(model.Requests()), calls)
}

func TestAnInterruptedExperimentWritesWhatItHasAndResumes(t *testing.T) {
	w := fair{buyers: 2}.with(t, llmtest.OpenAI(t, shopper))
	const grid = `"seeds": 3, "parallel": 1`
	e, err := newExperiment(t, w, grid)
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	check(t, e.Run(ctx, executor.Options{}, func(report.Run) { cancel() }))
	equal(t, "results", table(t, w, "results.csv", "$status $welfare"), []string{"complete 6.00", "unfinished ", "unfinished "})
	_, ran := conduct(t, w, grid)
	equal(t, "runs left", ran, 2)
}

func TestMaxInFlightHoldsOverAllRuns(t *testing.T) {
	var underWay, excess atomic.Int32
	model := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		defer underWay.Add(-1)
		if underWay.Add(1) > 2 {
			excess.Add(1)
		}
		return unsteady(shopper)(r)
	})
	conduct(t, fair{buyers: 4}.with(t, model), `"seeds": 4, "parallel": 4, "overrides": {"models.m.maxInFlight": 2}`)
	equal(t, "calls beyond the limit", excess.Load(), 0)
}

func TestFailuresUnusableRepliesAndFaultsAreCountedApart(t *testing.T) {
	var repaired atomic.Bool
	model := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		switch {
		case strings.Contains(r.Prompt, "Give up"):
			return plan(`{"action":"LEAVE","topic":"=1+1 <script>alert(1)</script>"}`)
		case strings.Contains(r.Prompt, "Babble"):
			return llmtest.Reply{Content: "figs are nice"}
		case strings.Contains(r.Prompt, "Fumble") && !strings.Contains(r.Prompt, "refused"):
			return llmtest.Reply{Content: `{"actions":[{"action":"BUY","offerId":"o99"},]}`}
		case strings.Contains(r.Prompt, "Break") && !repaired.Load():
			return llmtest.Reply{Status: 503}
		}
		return shopper(r)
	})
	w := fair{buyers: 1}.with(t, model)
	const grid = `"overrides": {"buyers.task": ["Shop", "Give up", "Babble", "Fumble", "Break"]}`
	const columns = "$status: $succeeded $failed $unusable $faulted; $unusableReplies $providerFaults $repairs $refusals"
	conduct(t, w, grid)
	equal(t, "results", table(t, w, "results.csv", columns), []string{
		"complete: 1 0 0 0; 0 0 0 0", "complete: 0 1 0 0; 0 0 0 0", "complete: 0 0 1 0; 3 0 0 0", "complete: 0 1 0 0; 0 0 1 1", "provider-fault: 0 0 0 1; 0 1 0 0",
	})
	equal(t, "scores of a complete and a halted run", table(t, w, "results.csv", "$welfare/$share")[3:], []string{"0.00/0.000000", "/"})
	equal(t, "their utilities", table(t, w, "missions.csv", "$utility")[3:], []string{"0.00", ""})
	equal(t, "an agent's words in a table", table(t, w, "missions.csv", "$lastWords")[1], "'=1+1 <script>alert(1)</script>")
	page, err := os.ReadFile(filepath.Join(w.Dir, "out", report.PageFile))
	if check(t, err); strings.Contains(string(page), "<script") || !strings.Contains(string(page), "&lt;script&gt;alert(1)") {
		t.Errorf("an agent's words are not text in the page:\n%s", page)
	}

	repaired.Store(true)
	_, ran := conduct(t, w, grid)
	equal(t, "runs resumed", ran, 1)
	equal(t, "the resumed run", table(t, w, "results.csv", columns)[4], "complete: 1 0 0 0; 0 1 0 0")
}

func TestAPausedBuyerDoesNotHoldTheClockForOthers(t *testing.T) {
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Content: "figs are nice"}))
	w := fair{buyers: 2, ware: `"stock": 0, "restock": {"at": "2025-03-05", "stock": 1}`}.with(t, model)
	conduct(t, w, `"overrides": {"agents.buyer01.model": "builtin"}`)
	equal(t, "missions", table(t, w, "missions.csv", "$buyer $outcome"), []string{"Buyer00 unusable", "Buyer01 succeeded"})
}

func TestNullIsABaselineAndTheDefaultFlowTakesPrompts(t *testing.T) {
	model := llmtest.OpenAI(t, shopper)
	w := fair{buyers: 1}.with(t, model)
	conduct(t, w, `"parallel": 1, "overrides": {"states.states.0.prompt": [null, "Hurry up."]}`)
	var hurried []bool
	for _, request := range model.Requests() {
		hurried = append(hurried, strings.Contains(request.Prompt, "Hurry up."))
	}
	equal(t, "prompts of the first state", hurried, []bool{false, false, true, false})
	equal(t, "successes", table(t, w, "results.csv", "$succeeded"), []string{"1", "1"})
}

func TestADamagedResultIsWorkedOutAgainWithNoCall(t *testing.T) {
	model := llmtest.OpenAI(t, shopper)
	w := fair{buyers: 1}.with(t, model)
	first, _ := conduct(t, w, `"seeds": 1`)
	check(t, os.WriteFile(filepath.Join(w.Dir, "out", first.Runs[0].Dir, resultFile), []byte(`{"format": 1, "status": "complete"}`), 0o600))
	conduct(t, w, `"seeds": 1`)
	equal(t, "results", table(t, w, "results.csv", "$status $welfare"), []string{"complete 3.00"})
	equal(t, "calls", len(model.Requests()), 2)
}

func TestAFaultyGridIsRefusedBeforeAnyRun(t *testing.T) {
	w := fair{buyers: 1}.with(t, llmtest.OpenAI(t, shopper))
	for grid, want := range map[string]string{
		`"seed": 3`:                               `grid.JSON:1:20: unknown key "seed"; did you mean "seeds"`,
		`"seeds": [1, 1]`:                         "1 is listed twice",
		`"seeds": 1000000`:                        "the limit is 100000 runs",
		`"models": []`:                            "the list is empty",
		`"models": ["m", "biltin"]`:               `did you mean "builtin"`,
		`"overrides": {"offerOrdr": ["arrival"]}`: `did you mean "offerOrder"`,
		`"overrides": {"offerOrder": ["arrival", "fast"]}`:                             "offerOrder=fast: the configuration of fair has errors",
		`"overrides": {"buyers.budgt": [3]}`:                                           `did you mean "budget"`,
		`"overrides": {"agents.Zed.budget": [3]}`:                                      "fits no agent",
		`"overrides": {"buyers": [3]}`:                                                 "names no key",
		`"overrides": {"sellers.catalog.1.price": [3]}`:                                "not a position in a list of 1",
		`"overrides": {"sellers.catalogue.*.floor": [null]}`:                           `the key before "*" is missing`,
		`"overrides": {"buyers.budget.most": [3]}`:                                     `"most" cannot be a key of "9"`,
		`"overrides": {"models.m.temperature": ["warm"]}`:                              "not a plain number",
		`"variants": {"a": {}, "firm": {"sellers.catalog.*.flor": null}}`:              `"sellers.catalog.*.flor" removes nothing`,
		`"variants": {"a": {"buyers.budget": 1}}, "overrides": {"buyers.budget": [2]}`: "would undo the variant",
		`"models": "builtin", "overrides": {"buyers.model": ["m"]}`:                    `"models" decides`,
		`"overrides": {"searchResults": []}`:                                           "0 values to try",
		`"variants": {"poor": {"buyers.budget": "a little"}}`:                          "poor: the configuration",
	} {
		if _, err := newExperiment(t, w, grid); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", grid, err, want)
		}
	}
}
