package executor_test

import (
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/testing/worktest"
)

// withASleeper adds Ann, who must wait for a restock that comes after the deadline of Xenos.
func withASleeper(w worktest.Workspace) worktest.Workspace {
	return cautious(w).With(worktest.Files{
		"heraklion/agents/Lux.JSON": `{"catalog": [{"item": "lamp", "price": 5, "stock": 0,
			"restock": {"at": "2024-07-01", "stock": 1}}]}`,
		annFile: `{"budget": 10, "goals": ["lamp"], "deadline": "2024-08-01"}`,
	})
}

func TestASimulatedClockWaitsForAPerson(t *testing.T) {
	m := open(t, withASleeper(worktest.Heraklion(t)))
	m.untilHeld()
	for range 5 {
		m.must(m.Conversation(m.ctx, "Ann", "heraklion"))
	}
	summaries, err := m.RunAll(m.ctx, "heraklion")
	check(t, err)
	for _, s := range summaries {
		equal(t, "the status of "+s.Agent, s.Status, engine.Waiting)
	}
	equal(t, "the clock", m.now(), "05-20 09:00:00")
	equal(t, "the approval", m.decide(true).Status, agora.Approved)
	expect(t, m.run(), "success finished 19.50")
	expect(t, m.must(m.Run(m.ctx, "Ann", "heraklion")), "success finished 5.00")
}
