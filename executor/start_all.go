package executor

import (
	"context"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
)

// StartAll sets all hosted buyers of an agora running at the same market time.
// Started one by one, the first could move a simulated clock past the others' deadlines.
// It leaves out a buyer with a fault or a damaged conversation.
func (e *Executor) StartAll(ctx context.Context, agoraName string) error {
	m, err := e.market(agoraName)
	if err != nil {
		return err
	}
	return m.WriteOnce(ctx, keyOf(ctx), func(t *exchange.Turn, first bool) error {
		if !first {
			return nil
		}
		_, err := t.Conversations.StartAll(unfit(t)...)
		return err
	})
}

// unfit returns the ids of the agents that refuse every call until a person has seen to them.
func unfit(t *exchange.Turn) []string {
	ids := t.Conversations.Damaged()
	for _, member := range t.Roster.Members() {
		if member.Fault != nil {
			ids = append(ids, agora.ID(member.Name))
		}
	}
	return ids
}
