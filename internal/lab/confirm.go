package lab

import (
	"context"
	"encoding/json"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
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

// confirmAsRecorded is a Confirmer that confirms the goals which a person confirmed in the record.
func (rec *record) confirmAsRecorded(buyer executor.Summary, confirm func([]byte) error) error {
	for _, c := range rec.conversations {
		if c.Agent != buyer.Agent || !c.Confirmed {
			continue
		}
		corrections, err := json.Marshal(struct {
			Goals    []agora.Goal `json:"goals"`
			Budget   *agora.Money `json:"budget,omitempty"`
			Deadline time.Time    `json:"deadline,omitzero"`
		}{c.DerivedGoals, c.DerivedBudget, c.DerivedDeadline})
		if err != nil {
			return err
		}
		return confirm(corrections)
	}
	return nil
}
