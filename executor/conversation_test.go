package executor_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestEachCallMakesOnePlanAndLeavesTheFileCurrent(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	for step, want := range []string{
		"waiting-for-offers idle 0.00", "waiting-for-offers idle 0.00", "waiting-for-offers waiting 12.00",
		"waiting-for-offers idle 12.00", "success finished 19.50",
	} {
		summary := m.call()
		expect(t, summary, want)
		equal(t, "steps", summary.Steps, step+1)
		equal(t, "revision of the file", m.onDisk().Revision, summary.Revision)
	}
	equal(t, "model", m.onDisk().Model, "builtin")
}

func TestACallOnAFinishedConversationChangesNothing(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	finished := m.run()
	before, _ := os.ReadFile(m.path())
	equal(t, "revision", m.call().Revision, finished.Revision)
	equal(t, "revision", m.must(m.Pause(m.ctx, "xenos", "HERAKLION")).Revision, finished.Revision)
	after, _ := os.ReadFile(m.path())
	equal(t, "file", string(after), string(before))
	equal(t, "receipts", len(m.ledger()), 3)
}

func TestConcurrentCallsRunOneAtATime(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	steps := make([]int, 8)
	var calls sync.WaitGroup
	for i := range steps {
		calls.Go(func() {
			summary, err := m.Conversation(m.ctx, "Xenos", "heraklion")
			steps[i] = summary.Steps
			if err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	slices.Sort(steps)
	equal(t, "steps that the callers saw", fmt.Sprint(steps), "[1 2 3 4 5 5 5 5]")
	equal(t, "receipts", len(m.ledger()), 3)
}

func TestClearingKeepsTheLedgerAndBeginsANewMission(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	first := m.run()
	for range 2 {
		check(t, m.ClearConversation(m.ctx, "xenos", "heraklion"))
	}
	if _, err := os.Stat(m.path()); !os.IsNotExist(err) {
		t.Errorf("the file is still there: %v", err)
	}
	_, err := m.File(m.ctx, "Xenos", "heraklion")
	equal(t, "code", agora.CodeOf(err), agora.CodeNoConversation)
	equal(t, "receipts", len(m.ledger()), 3)

	second := m.run()
	expect(t, second, "success finished 19.50")
	equal(t, "mission", second.Mission, first.Mission+1)
	equal(t, "receipts", len(m.ledger()), 6)
}

func TestClearingDuringAStepDropsTheReply(t *testing.T) {
	model := newGate()
	w, _ := withModel(t, model.respond)
	m := open(t, w)
	failed := make(chan error)
	go func() {
		_, err := m.Conversation(m.ctx, "Xenos", "heraklion")
		failed <- err
	}()
	request := <-model.asked
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	equal(t, "the call's error", agora.CodeOf(<-failed), agora.CodeCleared)
	<-request.Context.Done()

	model.replies <- plan("QUERY|Archos|olives")
	equal(t, "steps", m.call().Steps, 1)
	for _, entry := range m.onDisk().Conversation {
		if entry.Message != nil && entry.Message.TargetAgent == "Moe" {
			t.Errorf("the late plan ran: %+v", entry.Message)
		}
	}
}

func TestAnOfferDiesWithItsMission(t *testing.T) {
	m := open(t, scripted(t, plan("QUERY|Moe|olives"), plan(`{"action":"BUY","offerId":"o1"}`)))
	m.call()
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	expect(t, m.call(), "waiting-for-offers idle 0.00")
	equal(t, "refusals", m.refusals(), "unknown_offer")
}

func TestAPlanIsCarriedOutWhenItsCallerLeaves(t *testing.T) {
	model := newGate()
	w, _ := withModel(t, model.respond)
	m := open(t, w)
	ctx, leave := context.WithCancel(m.ctx)
	go func() { <-model.asked; leave() }()
	_, err := m.Conversation(ctx, "Xenos", "heraklion")
	equal(t, "error", err, context.Canceled)
	model.replies <- plan("QUERY|Archos|olives")
	m.eventually(func(e executor.Event) bool {
		return e.Summary != nil && e.Summary.Status == "idle" && e.Summary.Steps == 1
	})
}

func TestPauseStopsARunUntilItIsRunAgain(t *testing.T) {
	model := newGate()
	w, _ := withModel(t, model.respond)
	m := open(t, w)
	expect(t, m.must(m.Start(m.ctx, "Xenos", "heraklion")), "entering running 0.00")
	request := <-model.asked
	expect(t, m.must(m.Pause(m.ctx, "Xenos", "heraklion")), "entering paused 0.00", "on request")
	<-request.Context.Done()
	for _, reply := range story() {
		model.replies <- reply
	}
	expect(t, m.run(), "success finished 19.50")
}

func TestARunGoesOnUnaskedAfterARestart(t *testing.T) {
	model := newGate()
	w, _ := withModel(t, model.respond)
	m := open(t, w)
	for _, reply := range story()[:3] {
		model.replies <- reply
	}
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	var cutOff llmtest.Request
	for range 4 {
		cutOff = <-model.asked
	}
	check(t, m.Close())
	<-cutOff.Context.Done()
	expect(t, m.onDisk().Summary, "waiting-for-offers running 12.00")

	for _, reply := range story()[3:] {
		model.replies <- reply
	}
	m = open(t, w)
	expect(t, m.eventuallyFinished(), "success finished 19.50")
	equal(t, "receipts", len(m.ledger()), 3)
}

func TestAConversationKeepsTheFlowAndMandateOfItsFirstPlan(t *testing.T) {
	w := worktest.Heraklion(t)
	m := open(t, w)
	m.call()
	check(t, m.Close())
	w.Set(xenosFile, `{"budget": 1}`).With(worktest.Files{"heraklion/states.JSON": `{"initial": "other",
		"states": [{"name": "other", "on_enter": "evaluate"}, {"name": "over", "final": true}], "transitions": [["replied", "*", "over"]]}`})
	m = open(t, w)
	expect(t, m.run(), "success finished 19.50")
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	expect(t, m.run(), "over finished 0.00")
}

func TestBadCallsNameTheCauseAndChangeNothing(t *testing.T) {
	m := open(t, worktest.Heraklion(t).With(worktest.Files{"broken/states.JSON": `{"initial": 3}`}))
	for _, c := range []struct {
		agent, agora string
		code         agora.Code
		words        string
	}{
		{"../x", "heraklion", agora.CodeInvalid, `"../x"`},
		{"Xenos", "../heraklion", agora.CodeInvalid, "agora"},
		{"Xenoss", "heraklion", agora.CodeUnknownAgent, `did you mean "Xenos"`},
		{"Xenos", "heraklio", agora.CodeUnknownAgora, `did you mean "heraklion"`},
		{"Moe", "heraklion", agora.CodeWrongRole, "seller"},
		{"Xenos", "broken", agora.CodeBadConfig, "broken/states.JSON:1"},
	} {
		_, err := m.Conversation(m.ctx, c.agent, c.agora)
		equal(t, c.agent+" at "+c.agora, agora.CodeOf(err), c.code)
		contains(t, fmt.Sprint(err), c.words)
	}
	a, err := m.Agora(m.ctx, "heraklion")
	check(t, err)
	equal(t, "events", a.LastEvent, 0)
}

func TestAWorkspaceOpensOnlyOnce(t *testing.T) {
	w := worktest.Heraklion(t)
	m := open(t, w)
	_, err := executor.Open(m.ctx, w.Dir, executor.Options{})
	contains(t, fmt.Sprint(err), "in use by another server")
	expect(t, m.run(), "success finished 19.50")
	check(t, m.Close())
	_, err = m.Conversation(m.ctx, "Xenos", "heraklion")
	equal(t, "after Close", agora.CodeOf(err), agora.CodeUnavailable)
}

func TestAnAgoraCannotChangeItsCurrency(t *testing.T) {
	w := worktest.New(t, worktest.Files{"heraklion/agents/Xenos.JSON": `{"budget": 5, "goals": ["figs"]}`})
	m := open(t, w)
	m.call()
	check(t, m.Close())
	m = open(t, w.With(worktest.Files{"heraklion/agora.JSON": `{"currency": "JPY"}`}))
	_, err := m.Conversation(m.ctx, "Xenos", "heraklion")
	contains(t, fmt.Sprint(err), "has traded in USD")
}

func TestARequestWhoseAnswerWasLostIsNotRepeated(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	for _, answer := range [][]byte{nil, []byte("kept")} {
		_, _, err := m.Once(m.ctx, "key", "digest", func(ctx context.Context) []byte {
			equal(t, "steps", m.must(m.Conversation(ctx, "Xenos", "heraklion")).Steps, 1)
			return answer
		})
		check(t, err)
	}
	answer, repeated, err := m.Once(m.ctx, "key", "digest", nil)
	check(t, err)
	equal(t, "answer", fmt.Sprint(string(answer), repeated), "kepttrue")
}

func Example() {
	dir, _ := os.MkdirTemp("", "agora")
	defer os.RemoveAll(dir)
	ctx := context.Background()
	// With no configurations in the folder, the embedded examples are used.
	e, err := executor.Open(ctx, dir, executor.Options{})
	if err != nil {
		panic(err)
	}
	defer e.Close()
	for {
		summary, err := e.Conversation(ctx, "Xenos", "heraklion")
		if err != nil {
			panic(err)
		}
		if summary.Status == "finished" || summary.Status == "paused" {
			fmt.Println(summary.State, summary.Spent, summary.Reason)
			break
		}
	}
	// Output: success 19.50 all 3 goals met
}
