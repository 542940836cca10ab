package lab

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/internal/testing/worktest"
)

// lunch has a cheap seller without the tag, two with it, and one that lacks half of the order.
func lunch(t *testing.T, buyer string) worktest.Workspace {
	menu := func(tags, soup string) string {
		return `{"tags": [` + tags + `], "catalog": [{"item": "soup", "price": ` + soup + `, "floor": 0.5},
			{"item": "pie", "price": 1}]}`
	}
	return worktest.New(t, worktest.Files{
		"fair/agora.JSON":      `{"clock": {"start": "2025-03-03"}, "offerOrder": "arrival"}`,
		"fair/agents/Ada.JSON": menu("", "1"),
		"fair/agents/Bo.JSON":  menu(`"terrace"`, "2"),
		"fair/agents/Cy.JSON":  menu(`"terrace"`, "3"),
		"fair/agents/Di.JSON":  `{"tags": ["terrace"], "catalog": [{"item": "soup", "price": 0.1}]}`,
		"fair/agents/Eve.JSON": buyer,
	})
}

const lunchOutside = `"goals": [{"allOf": [{"item": "soup"}, {"item": "pie"}], "sellerTags": ["terrace"], "value": 10}]`

// purchasesBy returns the different ways in which a baseline's runs went.
func purchasesBy(t *testing.T, w worktest.Workspace, model, seeds string) []string {
	conduct(t, w, `"models": "`+model+`", "seeds": `+seeds)
	ways := map[string]bool{}
	for _, row := range table(t, w, "missions.csv", "$sellers: $outcome $utility, $calls calls") {
		ways[row] = true
	}
	return slices.Sorted(maps.Keys(ways))
}

func TestEachBaselineBuysWhereItsRuleSays(t *testing.T) {
	w := lunch(t, `{"budget": 9, "mandate": "score", `+lunchOutside+`}`)
	ada, bo, cy := "Ada: failed -2.00, 0 calls", "Bo: succeeded 7.00, 0 calls", "Cy: succeeded 6.00, 0 calls"
	equal(t, "random", purchasesBy(t, w, baseline.Random, "12"), []string{ada, bo, cy})
	equal(t, "cheapest", purchasesBy(t, w, baseline.Cheapest, "3"), []string{ada})
	equal(t, "random with the tags", purchasesBy(t, w, baseline.RandomTagged, "8"), []string{bo, cy})
}

func TestABaselineKeepsToItsBudgetAndMandate(t *testing.T) {
	poor := lunch(t, `{"budget": 3, `+lunchOutside+`}`)
	equal(t, "budget", purchasesBy(t, poor, baseline.RandomTagged, "4"), []string{"Bo: succeeded 7.00, 0 calls"})
	equal(t, "mandate", purchasesBy(t, poor, baseline.Cheapest, "1"), []string{": failed 0.00, 0 calls"})
}

func TestABaselineTriesEveryGoalAndReplays(t *testing.T) {
	w := lunch(t, `{"budget": 9, "goals": [
		{"item": "soup", "quantity": 2}, {"item": "caviar"}, {"anyOf": [{"item": "pie", "quantity": 3}, {"item": "soup"}]}]}`)
	run := &Run{Dir: w.Dir, Agora: "fair", Choice: Choice{Model: baseline.Cheapest}}
	result, err := play(t.Context(), t, run)
	check(t, err)
	equal(t, "purchases", result.Purchases.BySeller, map[string]int{"Di": 2})
	equal(t, "welfare", result.Welfare.String(), "-0.30")
	verdict, err := run.Replay(t.Context(), executor.Options{})
	check(t, err)
	equal(t, "the replay is the same", verdict.Same, true)
}

func TestAnUnknownBaselineIsRefusedWithTheirNames(t *testing.T) {
	_, err := newExperiment(t, lunch(t, `{"budget": 3, `+lunchOutside+`}`), `"models": "baseline:best"`)
	if err == nil || !strings.Contains(err.Error(), baseline.RandomTagged) {
		t.Errorf("the error is %v", err)
	}
}
