package executor_test

import (
	"encoding/json"
	"testing"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/testing/worktest"
)

const withNotes = `{"state": {"principal": "Ralph", "notes": {"seen": ["nothing"]}}}`

// scribble changes what a summary holds by reference, and expects that not to reach Xenos.
func (m market) scribble(s engine.Summary) {
	m.t.Helper()
	before, err := json.Marshal(m.file("Xenos").Summary)
	check(m.t, err)
	for _, receipt := range s.Receipts {
		receipt.Items[0].Quantity = 999
	}
	for _, offer := range s.Offers {
		offer.Items[0].Item = "gold"
	}
	for _, goal := range s.Goals {
		for i := range goal.AnyOf {
			goal.AnyOf[i].Quantity = 999
		}
	}
	s.Variables["notes"].(map[string]any)["seen"].([]any)[0] = "changed"
	after, err := json.Marshal(m.file("Xenos").Summary)
	check(m.t, err)
	equal(m.t, "the summary", string(after), string(before))
}

func TestWhatACallerDoesToASummaryLeavesTheConversationAlone(t *testing.T) {
	m := open(t, worktest.Heraklion(t).Set(xenosFile, withNotes))
	for summary := m.call(); summary.Status != engine.Finished; summary = m.call() {
		m.scribble(summary)
	}
}

func TestWhatACallerDoesToAnImportedFileLeavesTheConversationAlone(t *testing.T) {
	w := func() worktest.Workspace { return worktest.Heraklion(t).Set(xenosFile, withNotes) }
	elsewhere, m := open(t, w()), open(t, w())
	elsewhere.call()
	file := elsewhere.file("Xenos")
	m.must(m.Import(m.ctx, file))
	m.scribble(file.Summary)
}
