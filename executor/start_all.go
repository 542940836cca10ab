package executor

import (
	"context"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// StartAll sets all hosted buyers of an agora running at the same market time.
// Started one by one, the first could move a simulated clock past the others' deadlines.
// It leaves out a buyer with an error or a damaged conversation.
func (e *Executor) StartAll(ctx context.Context, agoraName string) error {
	m, err := e.market(agoraName)
	if err != nil {
		return err
	}
	_, err = startAll(ctx, m, keyOf(ctx), unfit)
	return err
}

// startAll returns the ids of the buyers once all have been started. If one would refuse, none is started.
func startAll(
	ctx context.Context, m *scheduler.Market, key *scheduler.Key, leftOut func(*exchange.Turn) []string,
) (buyers []string, err error) {
	var refusal error
	err = m.Read(ctx, func(t *exchange.Turn) error {
		buyers, refusal = t.Conversations.Startable(leftOut(t)...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var starting bool
	err = m.WriteOnce(ctx, key, func(t *exchange.Turn, first bool) (err error) {
		if first && refusal != nil {
			return refusal
		}
		if first {
			err = t.Conversations.StartAll()
		}
		starting = t.Conversations.Starting()
		return err
	})
	for starting && err == nil {
		err = m.Write(ctx, func(t *exchange.Turn) error {
			err := t.Conversations.StartMore()
			starting = t.Conversations.Starting()
			return err
		})
	}
	return buyers, err
}

// unfit returns the ids of the agents that refuse every call until a person has seen to them.
func unfit(t *exchange.Turn) []string {
	ids := t.Conversations.Damaged()
	for _, member := range t.Roster.Members() {
		if member.Err != nil {
			ids = append(ids, agora.ID(member.Name))
		}
	}
	return ids
}
