package lab

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/testing/agenttest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const figBuyer = `{"budget": 9, "goals": [{"item": "fig", "value": 5}]}`

// stall is an agora in which Ada sells figs for 2 and Eve wants one, with more or other files.
func stall(t *testing.T, more worktest.Files) worktest.Workspace {
	files := worktest.Files{
		"fair/agora.JSON":      `{"clock": {"start": "2025-03-03"}, "replyTimeout": "1m"}`,
		"fair/agents/Ada.JSON": `{"catalog": [{"item": "fig", "price": 2}]}`,
		"fair/agents/Eve.JSON": figBuyer,
	}
	for name, content := range more {
		files[name] = content
	}
	return worktest.New(t, files)
}

// scripted makes outsiders of values such as "Eve=ask buy". Limits that are zero are ample.
func scripted(t *testing.T, limits outside.Limits, scripts ...string) Outsiders {
	var values []string
	for _, script := range scripts {
		name, words, _ := strings.Cut(script, "=")
		values = append(values, name+"="+agenttest.Command(words))
	}
	limits = outside.Limits{Silence: cmp.Or(limits.Silence, time.Minute), Total: cmp.Or(limits.Total, time.Minute)}
	o, err := ParseOutsiders(values, limits)
	check(t, err)
	return o
}

// ended is a run with outside agents.
type ended struct {
	*Run
	buyers  map[string]executor.File
	optimum string
}

// playWith also checks that the run replays without its agents.
func playWith(t *testing.T, w worktest.Workspace, seed int64, o Outsiders) ended {
	t.Helper()
	source, err := config.Load(w.Dir, "")
	check(t, err)
	run := &Run{Dir: t.TempDir(), Agora: "fair", Seed: seed}
	files, workspace, err := run.Admit(source, source.Agoras[0], o)
	check(t, err)
	check(t, files.WriteTo(run.Dir))
	a, options, err := run.Check(workspace)
	check(t, err)
	m, err := run.Open(t.Context(), options)
	check(t, err)
	check(t, m.Play(t.Context()))
	buyers, _, err := m.Files(t.Context())
	check(t, cmp.Or(err, m.Close()))
	result := ended{run, map[string]executor.File{}, run.Score(a, buyers).Optimum.String()}
	for _, buyer := range buyers {
		result.buyers[buyer.Agent] = buyer
	}
	found, err := Find(run.Dir)
	check(t, err)
	verdict, err := found.Replay(t.Context(), executor.Options{})
	check(t, err)
	equal(t, "the replay's difference", verdict.Difference, nil)
	return result
}

func (e ended) mission(name string) string {
	buyer := e.buyers[name]
	return fmt.Sprint(buyer.Status, " ", buyer.State, " ", buyer.Spent)
}

func TestHowAnOutsideBuyerFares(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]struct {
		outcome report.Outcome
		mission string
	}{
		"status garble ask buy": {report.OK, "finished success 2.00"},
		"ask leave":             {report.OK, "finished failure 0.00"},
		"ask":                   {report.OK, "finished failure 0.00"},
		"mqtt ask ask leave":    {report.OK, "finished failure 0.00"},
		"ask crash":             {report.Crashed, "paused waiting-for-offers 0.00"},
		"ask buy crash":         {report.Crashed, "finished success 2.00"},
		"crash":                 {report.Crashed, "paused entering 0.00"},
		"":                      {report.Silent, "paused entering 0.00"},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			run := playWith(t, stall(t, nil), 1, scripted(t, outside.Limits{}, "Eve="+script))
			equal(t, "outcome", run.Agents[0].Outcome, want.outcome)
			equal(t, "mission", run.mission("Eve"), want.mission)
			equal(t, "optimum", run.optimum, "3.00")
		})
	}
}

func TestTheLimitsEndAnAgentThatKeepsTheMarketWaiting(t *testing.T) {
	t.Parallel()
	// These leave a slow machine the time to start a process.
	silence, total := outside.Limits{Silence: 4 * time.Second}, outside.Limits{Total: 4 * time.Second}
	for script, want := range map[string]struct {
		limits  outside.Limits
		outcome report.Outcome
	}{
		"Eve=hang":          {outside.Limits{Silence: time.Millisecond}, report.Silent},
		"Ada=hang":          {outside.Limits{Silence: time.Millisecond}, report.Silent},
		"Eve=ask hang":      {silence, report.Hung},
		"Eve=ask buy hang":  {silence, report.OK},
		"Eve=nap":           {total, report.Hung},
		"Eve=chatter":       {total, report.Hung},
		"Ada=register hang": {outside.Limits{}, report.Hung},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			w := stall(t, worktest.Files{"fair/agora.JSON": `{"replyTimeout": "50ms"}`})
			equal(t, "outcome", playWith(t, w, 1, scripted(t, want.limits, script)).Agents[0].Outcome, want.outcome)
		})
	}
}

func TestAnOutsideSellerIsReadyBeforeTheBuyersAndKeepsTheOptimum(t *testing.T) {
	t.Parallel()
	for name, rules := range map[string]string{"simulated": `"clock": {"start": "2025-03-03"},`, "real time": ""} {
		t.Run(name, func(t *testing.T) {
			model := llmtest.OpenAI(t, unsteady(shopper))
			w := stall(t, worktest.Files{
				"fair/agora.JSON":      "{" + rules + `"replyTimeout": "1m"}`,
				"models.JSON":          modelsAt(model.URL),
				"fair/agents/Fay.JSON": figBuyer,
				"fair/agents/Gus.JSON": `{"model": "m", "budget": 9, "goals": [{"item": "fig", "value": 5}]}`,
			})
			run := playWith(t, w, 1, scripted(t, outside.Limits{}, "sellers=dawdle register sell", "Fay=ask buy"))
			for _, buyer := range []string{"Eve", "Fay", "Gus"} {
				equal(t, buyer, run.mission(buyer), "finished success 1.50")
			}
			equal(t, "outcome", run.Agents[0].Outcome, report.OK)
			equal(t, "optimum", run.optimum, "9.00")
		})
	}
}

func TestTheSeedAndNotTimingDecidesARace(t *testing.T) {
	t.Parallel()
	w := stall(t, worktest.Files{
		"fair/agents/Ada.JSON": `{"catalog": [{"item": "fig", "price": 2, "stock": 1}]}`,
		"fair/agents/Fay.JSON": figBuyer, "fair/agents/Gus.JSON": figBuyer,
	})
	o := scripted(t, outside.Limits{}, "Eve=dawdle ask ask dawdle buy", "Fay=dawdle ask ask dawdle buy")
	winners := map[string]bool{}
	for seed := range int64(8) {
		run := playWith(t, w, seed, o)
		for name, buyer := range run.buyers {
			if len(buyer.Receipts) > 0 {
				winners[name] = true
			}
		}
		if seed < 2 {
			equal(t, "the difference of a second run", difference(t, run.Dir, playWith(t, w, seed, o).Dir), nil)
		}
	}
	equal(t, "winners", winners, map[string]bool{"Eve": true, "Fay": true, "Gus": true})
}

func TestASimulatedClockWaitsForAnOutsideBuyerAndJumpsForItsWait(t *testing.T) {
	t.Parallel()
	// Gus sleeps until the 9th from its first plans on, and Eve's deadline lies before that.
	w := stall(t, worktest.Files{
		"fair/agents/Ada.JSON": `{"catalog": [
			{"item": "fig", "price": 2, "stock": 0, "restock": {"at": "2025-03-04", "stock": 1}},
			{"item": "plum", "price": 1, "stock": 0, "restock": {"at": "2025-03-09", "stock": 1}}]}`,
		"fair/agents/Eve.JSON": `{"budget": 9, "deadline": "2025-03-06", "goals": [{"item": "fig"}]}`,
		"fair/agents/Gus.JSON": `{"budget": 9, "goals": [{"item": "plum"}]}`,
	})
	run := playWith(t, w, 1, scripted(t, outside.Limits{}, "Eve=status status status status wait dawdle ask buy"))
	equal(t, "Eve", run.mission("Eve"), "finished success 2.00")
	equal(t, "Eve's day", run.buyers["Eve"].Receipts[0].At.Day(), 5)
	equal(t, "Gus", run.mission("Gus"), "finished success 1.00")

	run = playWith(t, w, 1, scripted(t, outside.Limits{}, "Eve=status crash"))
	equal(t, "Gus, once Eve has crashed", run.mission("Gus"), "finished success 1.00")
}

func TestAHeldPurchaseOutlastsItsBuyersCommand(t *testing.T) {
	t.Parallel()
	w := stall(t, worktest.Files{"fair/agents/Eve.JSON": `{"budget": 9, "approval": true, "goals": [{"item": "fig"}]}`})
	run := playWith(t, w, 1, scripted(t, outside.Limits{}, "Eve=ask buy"))
	equal(t, "outcome", run.Agents[0].Outcome, report.OK)
	equal(t, "reason", run.buyers["Eve"].Reason, "it has stopped while a purchase waits for approval")
}

func TestNeitherATokenNorACommandIsWrittenDown(t *testing.T) {
	t.Parallel()
	run := playWith(t, stall(t, nil), 1, scripted(t, outside.Limits{}, "Eve=blab crash"))
	secret, withheld := regexp.MustCompile(`agora_[0-9a-f]{16}|blab crash`), 0
	check(t, filepath.WalkDir(run.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if secret.Match(data) {
			t.Errorf("%s holds %s", path, secret.Find(data))
		}
		if extension := filepath.Ext(path); extension == ".log" || extension == ".jsonl" {
			withheld += strings.Count(string(data), "[token]")
		}
		return err
	}))
	equal(t, "the token's places in both logs and the recording", withheld, 3)
}

func TestAChangedRecordingIsFoundOut(t *testing.T) {
	t.Parallel()
	run := playWith(t, stall(t, nil), 1, scripted(t, outside.Limits{}, "Eve=ask buy"))
	path := filepath.Join(run.Dir, outside.RecordingFile)
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, []byte(strings.Replace(string(data), "fig", "plum", 1)), 0o600))
	verdict, err := run.Replay(t.Context(), executor.Options{})
	check(t, err)
	equal(t, "same", verdict.Same, false)
}

func TestCommandsAreChecked(t *testing.T) {
	for _, values := range [][]string{{"Eve"}, {"Eve= "}, {"=true"}, {"./a.py x=1"}, {"Eve=a", "eve=b"}} {
		if _, err := ParseOutsiders(values, outside.Limits{}); err == nil {
			t.Errorf("%q is taken", values)
		}
	}
	o, err := ParseOutsiders([]string{"eve=KEY=a,b run", "buyers=other"}, outside.Limits{})
	check(t, err)
	workspace, err := config.Load(stall(t, worktest.Files{"fair/agents/Fay.JSON": figBuyer}).Dir, "")
	check(t, err)
	equal(t, "agents", fmt.Sprint(o.on(workspace.Agoras[0])), "[{Eve buyer KEY=a,b run} {Fay buyer other}]")
}
