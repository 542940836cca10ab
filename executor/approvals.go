package executor

import (
	"context"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
)

// Approvals lists the purchases that wait for a person, oldest first.
func (e *Executor) Approvals(ctx context.Context, agoraName string, page Page) (List[agora.Approval], error) {
	after, err := page.number("a")
	if err != nil {
		return List[agora.Approval]{}, err
	}
	cursor := func(a agora.Approval) string { return a.ID }
	return list(ctx, e, agoraName, page, cursor, func(t *exchange.Turn, count int) []agora.Approval { return t.Approvals.Pending(after, count) })
}

// Decide settles or releases a held purchase. Each is decided at most once.
func (e *Executor) Decide(ctx context.Context, agoraName, id string, approve bool) (approval agora.Approval, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return approval, err
	}
	err = m.WriteOnce(ctx, keyOf(ctx), func(t *exchange.Turn, first bool) (err error) {
		if first {
			err = t.Approvals.Decide(id, approve)
		}
		if err == nil {
			approval, err = t.Approvals.Get(id)
		}
		return err
	})
	return approval, err
}
