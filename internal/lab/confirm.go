package lab

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/replay"
)

// Confirmer shows a person the goals that were read for a buyer. If the person agrees, it calls confirm with any
// corrections.
type Confirmer func(buyer executor.Summary, confirm func(corrections []byte) error) error

// Confirm asks about each buyer that waits for its goals to be confirmed, and reports whether any was. Those stay idle,
// so that they all begin in the same round when the market is played again.
func (m *Market) Confirm(ctx context.Context, ask Confirmer) (confirmed bool, err error) {
	summaries, err := m.summaries(ctx)
	for _, buyer := range summaries {
		if err != nil || !buyer.Unconfirmed {
			continue
		}
		err = ask(buyer, func(corrections []byte) error {
			_, err := m.ConfirmGoals(ctx, buyer.Agent, m.run.Agora, corrections, false)
			confirmed = confirmed || err == nil
			return err
		})
	}
	return confirmed, err
}

// asRecorded confirms the goals that a person confirmed in the run in a folder.
func asRecorded(dir, agoraName string) (Confirmer, error) {
	recorded, err := replay.Conversations(dir, agoraName)
	var buyers []executor.Summary
	for _, c := range recorded {
		buyers = append(buyers, c.Summary)
	}
	return func(buyer executor.Summary, confirm func([]byte) error) error {
		i := slices.IndexFunc(buyers, func(s executor.Summary) bool { return s.Agent == buyer.Agent && s.Confirmed })
		if i < 0 {
			return nil
		}
		corrections, err := json.Marshal(struct {
			Goals    []agora.Goal `json:"goals"`
			Budget   *agora.Money `json:"budget,omitempty"`
			Deadline time.Time    `json:"deadline,omitzero"`
		}{buyers[i].DerivedGoals, buyers[i].DerivedBudget, buyers[i].DerivedDeadline})
		if err != nil {
			return err
		}
		return confirm(corrections)
	}, err
}
