package executor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// withFlow returns a market whose flow starts in "a" and whose model asks something new each time.
func withFlow(t *testing.T, states, transitions string) market {
	asked := 0
	w, _ := withModel(t, func(llmtest.Request) llmtest.Reply {
		asked++
		return plan(fmt.Sprintf("QUERY|Moe|%d olives", asked))
	})
	w.Set(xenosFile, `{"state": {"principal": "Ralph", "log": "", "n": 0}, "limits": {"steps": 4}}`)
	return open(t, w.With(worktest.Files{"heraklion/states.JSON": fmt.Sprintf(
		`{"initial": "a", "states": [%s, {"name": "z", "final": true}], "transitions": [%s]}`, states, transitions)}))
}

const evaluating = `{"name": "a", "on_enter": "evaluate"}`

func logs(letter string) string { return fmt.Sprintf(`{"set": {"log": "$log + '%s'"}}`, letter) }

func TestCallbacksRunInOrder(t *testing.T) {
	for dest, want := range map[string]string{`"b"`: "E<X+>", `"="`: "E<XE>", `null`: "E<>"} {
		m := withFlow(t,
			fmt.Sprintf(`{"name": "a", "on_enter": [%s, "evaluate"], "on_exit": %s}, {"name": "b", "on_enter": %s}`,
				logs("E"), logs("X"), logs("+")),
			fmt.Sprintf(`{"trigger": "planned", "source": "a", "dest": %s, "before": %s, "after": %s}, ["go", "a", "b"], `+
				`["stop", "*", "z"]`, dest, logs("<"), logs(">")))
		equal(t, "dest "+dest, m.call().Variables["log"], any(want))
	}
}

func TestTheFirstTransitionWhoseConditionsHoldWins(t *testing.T) {
	m := withFlow(t, evaluating+`, {"name": "x", "final": true}, {"name": "y", "final": true}`, `
		{"trigger": "replied", "source": "a", "dest": "x", "conditions": ["$step == 2", "$spent > 0"]},
		{"trigger": "replied", "source": "*", "dest": "y", "conditions": "$offers > 0 and $now < $deadline", "unless": "$step < 2"},
		["replied", "a", "z", "$step == 2"], ["replied", "a", "="]`)
	summary := m.run()
	expect(t, summary, "y finished 0.00", `reached the state "y"`)
	equal(t, "steps", summary.Steps, 2)
}

func TestAConversationThatCanNeverMoveIsPaused(t *testing.T) {
	m := withFlow(t, evaluating+`, "b"`, `["planned", "a", "b"], ["ended", "*", "z"]`)
	for range 2 {
		expect(t, m.run(), "b paused 0.00", `"replied"`, `"b"`, "never move")
	}
}

func TestAFailingConditionPausesAndChangesNothing(t *testing.T) {
	m := withFlow(t, evaluating, `["replied", "a", "z", "$principal > 3"]`)
	expect(t, m.run(), "a paused 0.00", "$principal > 3", "compare")

	m = withFlow(t, evaluating,
		`{"trigger": "replied", "source": "a", "dest": "z", "before": `+logs("!")+`, "after": {"set": {"n": "1 / $n"}}}`)
	summary := m.run()
	expect(t, summary, "a paused 0.00", "division by zero")
	equal(t, "log", summary.Variables["log"], any(""))
}

func TestTriggersFromOutside(t *testing.T) {
	m := withFlow(t, evaluating+`, "held"`, `["replied", "a", "held"], ["release", "held", "a"], ["cancel", "a", "z"]`)
	trigger := func(name string) error {
		_, err := m.Trigger(m.ctx, "Xenos", "heraklion", name)
		return err
	}
	equal(t, "before any call", agora.CodeOf(trigger("release")), agora.CodeNoConversation)
	expect(t, m.run(), "held waiting 0.00", "release")
	equal(t, "the clock", m.now(), "05-20 09:00:00")
	equal(t, "the engine's", agora.CodeOf(trigger("ended")), agora.CodeNotAllowed)
	equal(t, "an unknown one", agora.CodeOf(trigger("relase")), agora.CodeUnknownTrigger)
	expect(t, m.must(m.Trigger(m.ctx, "Xenos", "heraklion", "cancel")), "held waiting 0.00")
	check(t, trigger("release"))
	equal(t, "steps", m.run().Steps, 2)
}

func TestTimeoutsRunInMarketTimeAlsoInTheInitialState(t *testing.T) {
	m := withFlow(t, `{"name": "a", "timeout": "2h", "on_timeout": "go"}, {"name": "b", "on_enter": "evaluate"}`,
		`["go", "a", "b"], ["replied", "b", "z"]`)
	expect(t, m.call(), "z finished 0.00")
	equal(t, "the clock", m.now(), "05-20 11:00:00")
}

func TestAFlowCannotOutlastTheLimits(t *testing.T) {
	m := withFlow(t, evaluating, `["replied", "a", "="], ["ended", "a", "z", "$reason == 'leave'"], ["ended", "a", "="]`)
	summary := m.run()
	expect(t, summary, "a paused 0.00")
	equal(t, "steps", summary.Steps, 4)

	m = withFlow(t, `{"name": "a", "timeout": 1, "on_timeout": "again"}`, `["again", "a", "="], ["ended", "a", "z"]`)
	expect(t, m.run(), "z finished 0.00", "1000 timeouts")
}

func TestAStateLimitsTheActionsAndAddsToTheTask(t *testing.T) {
	m := withFlow(t, `{"name": "a", "on_enter": "evaluate", "actions": ["LEAVE"], "prompt": "Be brief, {principal}."}`,
		`["replied", "a", "z"]`)
	m.run()
	equal(t, "refusals", m.refusals(), "not_allowed")
	if task := m.file("Xenos").Conversation[1].Prompt.Task; !strings.HasSuffix(task, "\n\nBe brief, Ralph.") {
		t.Errorf("the task is %q", task)
	}
}

func TestUserValuesOutliveAConversationAndTempValuesAStep(t *testing.T) {
	m := withFlow(t, `{"name": "a", "prompt": "visit {user:visits}, hint [{temp:hint?}]",
		"on_enter": [{"set": {"user:visits": "($user:visits or 0) + 1", "temp:hint": "go early"}}, "evaluate"]}`,
		`["replied", "a", "z", "$step == 2"], {"trigger": "replied", "source": "a", "dest": null, "after": "evaluate"}`)
	for visit := 1; visit <= 2; visit++ {
		m.run()
		contains(t, read(t, m.path()), fmt.Sprintf("visit %d, hint [go early]", visit),
			fmt.Sprintf("visit %d, hint []", visit))
		check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	}
}

func TestAFileWithOnlyStatesGetsTheDefaultFlow(t *testing.T) {
	w := worktest.Heraklion(t).With(worktest.Files{
		"heraklion/states.JSON": `{"states": ["entering", "waiting-for-offers", "success", "fail"], "initial": "entering"}`,
	})
	expect(t, open(t, w.With(restockAt("2024-05-29"))).run(), "failure finished 12.00", "red bull")
}
