package report

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/lab/score"
)

// By hand, the first is 0.825 ± 3.1824 × 0.12583 / √4, and the last starts at 5 / (5 + 1.96²).
func TestIntervals(t *testing.T) {
	for want, got := range map[string]estimate{
		"0.8250 0.6248 1.0252": meanOf([]float64{0.7, 0.8, 0.8, 1}),
		"0.8000 0.4902 0.9433": proportionOf([]count{{8, 10}}),
		"1.0000 0.5655 1.0000": proportionOf([]count{{3, 3}, {0, 0}, {2, 2}}),
	} {
		if text := fmt.Sprintf("%.4f %.4f %.4f", got.Mean, got.Low, got.High); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
	if one := meanOf([]float64{3}); one.Ranged || !one.Known || meanOf(nil).Known {
		t.Error("one run has a mean and no interval, and none has neither")
	}
}

func TestAProportionsIntervalCoversTheTruthAlsoIfARunsBuyersActAlike(t *testing.T) {
	const truth, experiments, runs, buyers = 1.0 / 3, 1000, 10, 30
	for _, together := range []int{1, 10, buyers} {
		r, covered, width := rand.New(rand.NewPCG(1, 1)), 0, 0.0
		for range experiments {
			counts := make([]count, runs)
			for i := range runs * buyers / together {
				if counts[i%runs].trials += together; r.Float64() < truth {
					counts[i%runs].hits += together
				}
			}
			e := proportionOf(counts)
			if width += (e.High - e.Low) / experiments; e.Low <= truth && truth <= e.High {
				covered++
			}
		}
		if covered < 930 || together == 1 && width > 0.14 {
			t.Errorf("with %d buyers alike, %d of %d intervals cover the truth, and they are %.2f wide", together, covered, experiments, width)
		}
	}
}

func TestLongLabelsOfAnAxisAreThinnedOut(t *testing.T) {
	var labels []string
	for _, tick := range newPlot("", "", false, []*condition{{}}, func(*condition) series { return averaged([]float64{0.00103}) }).Ticks {
		labels = append(labels, tick.Label)
	}
	if got := strings.Join(labels, "|"); got != "0||0.0005||0.001|" {
		t.Errorf("the labels are %s", got)
	}
}

func TestTextIsNeverAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+x": "'+x", "-x": "'-x", "@x": "'@x", " =x": "' =x", "\tx": "'\tx", "a;=x": "a;'=x", "a\n=x": "a\n'=x", "a = b - c": "a = b - c",
	} {
		if got := field(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	if got := field(int64(-3)); got != "-3" {
		t.Errorf("a number became %q", got)
	}
}

func runWith(status Status, share float64) Run {
	m := &Measures{Welfare: new(agora.Money), Valued: score.AllValued, Share: &share, BySeller: map[string]int{"Ada": 3, "Bo": 1}, ByArrivalRank: []int{3, 1}, ByChance: []float64{2, 2}}
	m.AddMission(Mission{Outcome: Succeeded})
	return Run{Key: Key{Agora: "fair", Model: "<b>m"}, Status: status, Measures: m}
}

func TestThePageShowsCompleteRunsAndStandsAlone(t *testing.T) {
	for name, c := range map[string]struct {
		runs []Run
		want []string
	}{
		"some complete": {
			[]Run{runWith(Complete, 0.7), runWith(Complete, 0.8), runWith(Complete, 0.8), runWith(Complete, 1), runWith(ProviderFault, 0)},
			[]string{"82.5% <small>62.5% to 102.5%", "1 halted by a provider", "<b>75%</b>", "n = 16", ">25.0%</td>", "&lt;b&gt;m"},
		},
		"a loss":       {[]Run{runWith(Complete, -0.5)}, []string{"-50.0%", ">-50%</text>"}},
		"none has run": {[]Run{{Key: Key{Agora: "fair"}, Status: Unfinished}}, []string{"No run is complete"}},
	} {
		var page strings.Builder
		if err := (Results{Runs: c.runs}).writePage(&page); err != nil {
			t.Fatal(err)
		}
		for _, want := range c.want {
			if !strings.Contains(page.String(), want) {
				t.Errorf("%s: the page lacks %q", name, want)
			}
		}
		if found := regexp.MustCompile(`NaN|Inf\b|ZgotmplZ|src=|href=|url\(|<script`).FindString(page.String()); found != "" {
			t.Errorf("%s: the page holds %q", name, found)
		}
	}
}

func TestThePageShowsNoUtilityWithoutValues(t *testing.T) {
	for valued, want := range map[score.Valued]string{score.NoneValued: "no goal has a <code>value</code>", "some": "counts as a loss"} {
		run := runWith(Complete, 0.5)
		if run.Valued, *run.Welfare = valued, agora.DefaultRules("").Currency.FromMinor(-1950); valued == score.NoneValued {
			run.Share = nil
		}
		var page strings.Builder
		if err := (Results{Runs: []Run{run}}).writePage(&page); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(page.String(), want) || strings.Contains(page.String(), "-19.50") != (valued == "some") {
			t.Errorf("with %s goals valued, the page is:\n%s", valued, &page)
		}
	}
}
