package lab

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// scarce has more buyers than figs, and a model behind everyone.
var scarce = fair{buyers: 6, seller: `"model": "m"`, ware: `"stock": 1`}

func TestTimingHasNoSayInARun(t *testing.T) {
	for _, order := range []string{"shuffled", "arrival"} {
		f, model := scarce, llmtest.OpenAI(t, unsteady(shopper))
		f.rules = `"offerOrder": "` + order + `"`
		first, _ := simulate(t, f.with(t, model), 7)
		for range 3 {
			again, _ := simulate(t, f.with(t, model), 7)
			equal(t, order+" with the same seed", difference(t, first.Dir, again.Dir), nil)
		}
		if other, _ := simulate(t, f.with(t, model), 8); difference(t, first.Dir, other.Dir) == nil {
			t.Errorf("%s: another seed gave the same run", order)
		}
	}
}

func TestModelsAreAskedInParallel(t *testing.T) {
	const buyers = 5
	var waiting atomic.Int32
	all := make(chan struct{})
	model := llmtest.OpenAI(t, func(llmtest.Request) llmtest.Reply {
		if waiting.Add(1) == buyers {
			close(all)
		}
		<-all
		return plan(`{"action":"LEAVE"}`)
	})
	simulate(t, fair{buyers: buyers}.with(t, model), 1)
	equal(t, "calls", len(model.Requests()), buyers)
}

func TestAnInterruptedRunResumesToTheSameEnd(t *testing.T) {
	whole, _ := simulate(t, scarce.with(t, llmtest.OpenAI(t, shopper)), 7)
	var calls atomic.Int32
	var interrupt atomic.Pointer[context.CancelFunc]
	model := llmtest.OpenAI(t, unsteady(func(r llmtest.Request) llmtest.Reply {
		if calls.Add(1)%11 == 0 {
			(*interrupt.Load())()
		}
		return shopper(r)
	}))
	run, interruptions := &Run{Dir: scarce.with(t, model).Dir, Agora: "fair", Seed: 7}, -1
	for err := context.Canceled; err != nil; interruptions++ {
		ctx, cancel := context.WithCancel(t.Context())
		interrupt.Store(&cancel)
		_, err = play(ctx, t, run)
		cancel()
	}
	if interruptions == 0 {
		t.Error("the run was never interrupted")
	}
	equal(t, "difference from a run in one go", difference(t, whole.Dir, run.Dir), nil)
	equal(t, "difference in the replay", replayed(t, run).Difference, nil)
}

func replayed(t *testing.T, run *Run) Verdict {
	t.Helper()
	verdict, err := run.Replay(t.Context(), executor.Options{})
	check(t, err)
	return verdict
}

// fickle never gives the same reply twice, so only a record can repeat it.
func fickle(t *testing.T) *llmtest.Server {
	var calls atomic.Int32
	return llmtest.OpenAI(t, unsteady(func(r llmtest.Request) llmtest.Reply {
		reply := shopper(r)
		reply.Content += strings.Repeat(" ", int(calls.Add(1)))
		return reply
	}))
}

func TestAReplayCallsNoModel(t *testing.T) {
	model := fickle(t)
	run, _ := simulate(t, scarce.with(t, model), 3)
	calls := len(model.Requests())
	verdict := replayed(t, run)
	equal(t, "difference", verdict.Difference, nil)
	equal(t, "calls replayed and made", []int{verdict.Calls, len(model.Requests())}, []int{calls, calls})
}

func TestOtherWordsInAPromptAreToldAndAreNoFailure(t *testing.T) {
	w := fair{buyers: 1}.with(t, fickle(t))
	run, _ := simulate(t, w, 0)
	equal(t, "with the same prompts", replayed(t, run).PromptDifference, nil)
	w.Set("fair/agents/Buyer00.JSON", `{"task": "You shop."}`)
	verdict := replayed(t, run)
	if !verdict.Same || verdict.PromptDifference == nil || verdict.PromptDifference.Replayed != `"You shop."` {
		t.Errorf("got %+v", verdict)
	}
}

func TestARunFromBeforeStrictMandatesReplaysWithoutThem(t *testing.T) {
	greedy := llmtest.Script(plan(`{"action":"QUERY","targetAgent":"Bo","topic":"2 figs"}`), plan(`{"action":"BUY","offerId":"o1"}`), plan(`{"action":"LEAVE"}`))
	w := fair{buyers: 1}.with(t, llmtest.OpenAI(t, greedy)).Set("fair/agents/Buyer00.JSON", `{"mandate": "enforce"}`)
	simulate(t, w, 0)
	w.Set("fair/agents/Buyer00.JSON", `{"mandate": null}`)
	for settings, same := range map[string]bool{`{"format": 1, "agora": "fair"}`: true, `{"format": 1, "agora": "fair", "strictByDefault": true}`: false} {
		check(t, os.WriteFile(filepath.Join(w.Dir, settingsFile), []byte(settings), 0o600))
		run, err := Find(w.Dir)
		check(t, err)
		equal(t, settings, replayed(t, run).Same, same)
	}
}

func TestAReplayNamesTheFirstDifference(t *testing.T) {
	w := fair{buyers: 1, rules: `"offerOrder": "arrival"`}.with(t, fickle(t))
	run, _ := simulate(t, w, 0)
	original := `{"catalog": [{"item": "fig", "price": 2}]}`
	w.With(worktest.Files{"fair/agents/Bo.JSON": strings.Replace(original, "2", "3", 1)})
	equal(t, "with another price", replayed(t, run).Difference,
		&replay.Difference{Agent: "Buyer00", Path: "conversation[4].message.offers[0].total", Recorded: `"2.00"`, Replayed: `"3.00"`})

	w.With(worktest.Files{"fair/agents/Bo.JSON": original})
	edit(t, filepath.Join(w.Dir, "conversations", "fair", "Buyer00.JSON"), `"spent": "2.00"`, `"spent": "1.00"`)
	equal(t, "with a changed record", replayed(t, run).Difference, &replay.Difference{Agent: "Buyer00", Path: "spent", Recorded: `"1.00"`, Replayed: `"2.00"`})

	check(t, os.Remove(filepath.Join(w.Dir, "replies.jsonl")))
	if d := replayed(t, run).Difference; d == nil || d.Path != "conversation[1]" {
		t.Errorf("without the replies: %+v", d)
	}
}

func edit(t *testing.T, path, old, text string) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, []byte(strings.Replace(string(data), old, text, 1)), 0o600))
}

func TestARunWithFaultsReplaysBeforeAndAfterItIsResumed(t *testing.T) {
	var calls atomic.Int32
	model := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		if n := calls.Add(1); n == 2 || n == 9 { // a buyer's, and a seller's
			return llmtest.Reply{Status: 500}
		}
		return shopper(r)
	})
	w := scarce.with(t, model)
	run, _ := simulate(t, w, 3)
	equal(t, "difference while paused", replayed(t, run).Difference, nil)
	// A crash can leave half of a line.
	file, err := os.OpenFile(filepath.Join(w.Dir, "replies.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
	check(t, err)
	_, err = file.WriteString(`{"pass":0,"job":"` + strings.Repeat("x", 9999))
	check(t, err)
	check(t, file.Close())

	simulate(t, w, 3)
	tape, err := replay.Open(w.Dir)
	check(t, err)
	equal(t, "passes", tape.Passes(), []int{0, 1})
	equal(t, "difference once resumed", replayed(t, run).Difference, nil)
}

func TestARealTimeRunReplaysWithoutItsTimes(t *testing.T) {
	run, _ := simulate(t, fair{buyers: 2, realTime: true}.with(t, fickle(t)), 1)
	verdict := replayed(t, run)
	equal(t, "difference", verdict.Difference, nil)
	equal(t, "times are ignored", verdict.TimesIgnored, true)
}

func TestCodeThatAsksTheMarketRunsAndReplaysAlike(t *testing.T) {
	codetest.Need(t, "python3")
	const cell = `{"action": "eval", "language": "py", "code": "tool.submit_plan([{'action': 'BUY', 'offerId': tool.query('fig')[0]['offerId']}])"}`
	model := llmtest.OpenAI(t, unsteady(takingFirst(firstHeard, cell)))
	f := scarce
	f.buyers = 3
	w := f.with(t, model)
	for i := range f.buyers {
		w.Set(fmt.Sprintf("fair/agents/Buyer%02d.JSON", i), `{"tools": ["eval"]}`)
	}
	run, result := simulate(t, w, 5)
	if result.Welfare.Minor() <= 0 {
		t.Errorf("nobody bought: %+v", result)
	}
	equal(t, "difference", replayed(t, run).Difference, nil)
}
