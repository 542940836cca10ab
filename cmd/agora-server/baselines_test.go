package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/mind/baseline"
)

// welfares runs a model on the agora "market" with some seeds, and returns the welfares in rising order.
func welfares(t *testing.T, dir, model string, seeds int) (all []float64) {
	grid, out := filepath.Join(dir, "grid.JSON"), t.TempDir()
	text := fmt.Appendf(nil, `{"agoras": "market", "models": %q, "seeds": %d}`, model, seeds)
	if err := os.WriteFile(grid, text, 0o600); err != nil {
		t.Fatal(err)
	}
	inWorkspace(t, dir, "experiment", grid, "--out", out)
	for line := range strings.Lines(readText(t, filepath.Join(out, "results.jsonl"))) {
		var run report.Run
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			t.Fatal(err)
		}
		all = append(all, run.Welfare.Decimal().InexactFloat64())
	}
	slices.Sort(all)
	return all
}

func TestTheBaselinesAgreeWithThePublishedFigures(t *testing.T) {
	for _, name := range []string{"mexican_3_9", "mexican_33_99", "contractors_10_30"} {
		t.Run(name, func(t *testing.T) {
			source, dir := publicData(t, name), t.TempDir()
			var published map[string]struct{ Constant, Q1, Q3 float64 }
			err := json.Unmarshal([]byte(readText(t, filepath.Join(source, "baseline_utilities.json"))), &published)
			if err != nil {
				t.Fatal(err)
			}
			inWorkspace(t, dir, "import", "magentic", source, "--name", "market")
			// That figure would count each of several cheapest sellers, but these data sets have no such tie.
			cheapest := fmt.Sprintf("%.2f", published["pick_cheapest_baseline"].Constant)
			equal(t, "cheapest", fmt.Sprintf("%.2f", welfares(t, dir, baseline.Cheapest, 1)[0]), cheapest)
			const seeds = 21
			for model, key := range map[string]string{
				baseline.Random: "pick_any_baseline", baseline.RandomTagged: "pick_any_with_amenities_baseline",
			} {
				median, want := welfares(t, dir, model, seeds)[seeds/2], published[key]
				if median < want.Q1 || median > want.Q3 {
					t.Errorf("%s has the median %.2f, outside the quartiles %.2f and %.2f", model, median, want.Q1, want.Q3)
				}
			}
		})
	}
}
