package executor_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func (m market) now() string {
	m.t.Helper()
	a, err := m.Agora(m.ctx, "heraklion")
	check(m.t, err)
	return a.Clock.Now.Format("01-02 15:04:05")
}

func restockAt(day string) worktest.Files {
	return worktest.Files{"heraklion/agents/Olivia.JSON": fmt.Sprintf(
		`{"catalog": [{"item": "red bull", "price": "2.50$", "stock": 0, "restock": {"at": %q, "stock": 24}}]}`, day)}
}

func TestARestockCountsUntilTheEndOfTheDeadline(t *testing.T) {
	for day, want := range map[string]string{
		"2024-05-25":           "success finished 19.50",
		"2024-05-25T23:59:59Z": "success finished 19.50",
		"2024-05-26":           "failure finished 12.00",
	} {
		expect(t, open(t, worktest.Heraklion(t).With(restockAt(day))).run(), want)
	}
}

func TestHowLongAWaitLasts(t *testing.T) {
	for wait, want := range map[string]string{
		`{"action":"WAIT","until":"2024-05-21T08:00:00Z","topic":"Friday"}`: "05-21 08:00:00",
		`{"action":"WAIT","until":"2020-01-01"}`:                            "05-20 09:00:00",
		"WAIT||23.05.2024":                                                  "05-23 00:00:00",
		"WAIT||red bull":                                                    "05-22 00:00:00",
		"WAIT||2030-01-01":                                                  "05-25 23:59:59",
	} {
		m := open(t, scripted(t, plan("QUERY|Olivia|red bull"), plan(wait), plan("LEAVE")))
		m.run()
		equal(t, wait, m.now(), want)
	}
	m := open(t, scripted(t, plan("WAIT"), plan("LEAVE")))
	m.run()
	equal(t, "with no restock known", m.now(), "05-20 10:00:00")
}

func TestTheDeadlineEndsAMission(t *testing.T) {
	m := open(t, scripted(t, plan("WAIT||2030-01-01")))
	summary := m.run()
	expect(t, summary, "failure finished 0.00", "deadline passed")
	equal(t, "steps", summary.Steps, 1)
}

func TestASimulatedClockStandsStillWhileAnyoneHasWorkDue(t *testing.T) {
	model := newGate()
	w := worktest.Heraklion(t).With(modelsFile(llmtest.OpenAI(t, model.respond), ""))
	m := open(t, w.With(worktest.Files{"heraklion/agents/Slow.JSON": `{"model": "m", "budget": 1, "goals": ["fig"]}`}))
	m.must(m.Start(m.ctx, "Slow", "heraklion"))
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	m.eventually(func(e executor.Event) bool { return e.Summary != nil && e.Summary.Status == "waiting" })
	equal(t, "clock", m.now(), "05-20 09:00:00")
	model.replies <- plan("LEAVE")
	expect(t, m.run(), "success finished 19.50")
}

func TestACallOnASleeperPassesThroughEarlierTimers(t *testing.T) {
	m := open(t, worktest.Heraklion(t).With(worktest.Files{
		"heraklion/agents/Ann.JSON": `{"budget": 9, "goals": ["black olives"], "deadline": "2024-05-21T12:00:00Z"}`,
	}))
	m.must(m.Conversation(m.ctx, "Ann", "heraklion"))
	for range 4 {
		m.call()
	}
	ended := m.eventually(func(e executor.Event) bool {
		return e.Agent == "Ann" && e.Summary != nil && e.Summary.State == "failure"
	})
	equal(t, "Ann's end", ended.Now.Format(time.DateTime), "2024-05-21 12:00:00")
	equal(t, "Ann's steps", ended.Summary.Steps, 1)
}

func TestARealTimeWaitReturnsAtOnceAndEndsByItself(t *testing.T) {
	realTime := func(replies ...llmtest.Reply) worktest.Workspace {
		return scripted(t, replies...).Set("heraklion/agora.JSON", `{"clock": null}`).Set(xenosFile, `{"deadline": null}`)
	}
	m := open(t, realTime(plan("WAIT||3 days")))
	for range 2 {
		summary := m.call()
		expect(t, summary, "waiting-for-offers waiting 0.00", "waiting until")
		equal(t, "steps", summary.Steps, 1)
	}

	w := realTime(plan("WAIT||1 s"), plan("LEAVE"))
	m = open(t, w)
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	m.eventually(func(e executor.Event) bool { return e.Summary != nil && e.Summary.Status == "waiting" })
	check(t, m.Close())
	expect(t, open(t, w).eventuallyFinished(), "failure finished 0.00", "left the market")
}
