package main

import (
	"fmt"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// mission is one buyer's run.
type mission struct {
	seed int64
	engine.File
	broken []string
}

func (m mission) String() string {
	reason := m.Reason
	if m.Status != engine.Finished && m.Status != engine.Paused {
		reason = fmt.Sprintf("stopped after %d steps", m.Steps)
	}
	text := fmt.Sprintf("seed %d, %s: %d of %d goals, spent %s, %d calls, %d + %d tokens (%s)",
		m.seed, m.Agent, m.GoalsMet, m.GoalsTotal, m.Spent, m.Calls, m.PromptTokens, m.ResponseTokens, reason)
	for _, promise := range m.broken {
		text += "\n  BROKEN: " + promise
	}
	return text
}

// tally sums up missions.
type tally struct {
	missions, successes, goals, goalsMet, broken int
	calls, usable, repaired                      int
	actions, refused, deferred                   int
	promptTokens, responseTokens                 int
	thinking                                     time.Duration
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (t *tally) add(m mission) {
	t.missions++
	t.successes += oneIf(m.State == engine.Success)
	t.goals += m.GoalsTotal
	t.goalsMet += m.GoalsMet
	t.broken += len(m.broken)
	t.promptTokens += m.PromptTokens
	t.responseTokens += m.ResponseTokens
	for _, entry := range m.Conversation {
		switch {
		case entry.Evaluation != nil && entry.Error == "":
			t.calls++
			t.usable += oneIf(entry.Problem == "")
			t.repaired += oneIf(entry.Problem == "" && len(entry.Repairs) > 0)
			t.thinking += time.Duration(entry.Millis) * time.Millisecond
		case entry.Message != nil:
			t.actions += oneIf(entry.Agent == m.Agent)
			t.deferred += oneIf(entry.Deferred)
			t.refused += oneIf(entry.Message.Action == agora.ActionError)
		}
	}
}

func (t tally) String() string {
	if t.missions == 0 {
		return ""
	}
	mean := func(sum int) float64 { return float64(sum) / float64(t.missions) }
	return fmt.Sprintf(`
Missions with all goals met  %d of %d
Goals met                    %d of %d
Usable replies               %d of %d (%d repaired)
Actions                      %d (%d refused, %d deferred)
Calls a mission              %.1f
Tokens a mission             %.0f prompt + %.0f reply
Model time a mission         %.0f s
Broken promises              %d
`, t.successes, t.missions, t.goalsMet, t.goals, t.usable, t.calls, t.repaired, t.actions, t.refused, t.deferred,
		mean(t.calls), mean(t.promptTokens), mean(t.responseTokens), t.thinking.Seconds()/float64(t.missions), t.broken)
}
