package executor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

// leaveProcessesOpen stops a market with an owner's order on its way and a sealed bid that stands.
func leaveProcessesOpen(t *testing.T) string {
	w := worktest.New(t, worktest.Files{
		"yard/agora.JSON": `{"clock": {"start": "2025-03-03 09:00"}, "settlement": "escrow",
			"owners": {"Ralph": {"limit": 100, "per": "month"}},
			"auctions": [{"id": "vase", "kind": "second-price", "seller": "Ada", "item": "vase", "reserve": 10,
				"duration": "5d"}]}`,
		"yard/agents/Ada.JSON": `{"leadTime": "2d",
			"catalog": [{"item": "lamp", "price": 20}, {"item": "vase", "price": 30, "stock": 1}]}`,
		"yard/agents/Pia.JSON":  `{"owner": "Ralph", "budget": 50, "haggle": false, "goals": ["lamp"]}`,
		"yard/agents/Quin.JSON": `{"owner": "Ralph", "budget": 50, "goals": [{"item": "vase", "value": 40}]}`,
	})
	m := open(t, w)
	for _, buyer := range []string{"Quin", "Pia", "Pia", "Pia"} {
		m.must(m.Conversation(m.ctx, buyer, "yard"))
	}
	check(t, m.Close())
	return w.Dir
}

func TestStoredOrdersAndAuctionsGoOn(t *testing.T) {
	stored := filepath.Join("testdata", "stored-processes")
	if *storeWorkspace != "" {
		check(t, os.CopyFS(filepath.Join(stored, *storeWorkspace), os.DirFS(leaveProcessesOpen(t))))
	}
	formats, err := os.ReadDir(stored)
	check(t, err)
	for _, format := range formats {
		t.Run(format.Name(), func(t *testing.T) { finishProcesses(t, filepath.Join(stored, format.Name())) })
	}
	t.Run("today", func(t *testing.T) { finishProcesses(t, leaveProcessesOpen(t)) })
}

func finishProcesses(t *testing.T, stored string) {
	w := worktest.New(t, nil)
	check(t, os.CopyFS(w.Dir, os.DirFS(stored)))
	m := open(t, w)
	order, err := m.Order(m.ctx, "yard", "r1")
	check(t, err)
	equal(t, "the stored order", order.Status, agora.OrderPaid)
	ralph, err := m.Owner(m.ctx, "yard", "Ralph")
	check(t, err)
	equal(t, "spent and held", fmt.Sprint(ralph.Spent, " ", ralph.Held), "20.00 40.00")

	buyers, err := m.RunAll(m.ctx, "yard")
	check(t, err)
	equal(t, "buyers", len(buyers), 2)
	expect(t, buyers[0], "success finished 20.00")
	expect(t, buyers[1], "success finished 10.00")
	ada, err := m.Agent(m.ctx, "Ada", "yard")
	check(t, err)
	equal(t, "the balance and reputation", fmt.Sprint(ada.Balance, " ", ada.Reputation.Completed), "30.00 2")
	check(t, m.Close())
	equal(t, "faults", violationsOf(t, store.Place{Workspace: w.Dir}), "[]")
}
