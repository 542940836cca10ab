package executor

import (
	"context"

	"github.com/agora/agora/internal/market/exchange"
)

// PastConversations returns the buyers' conversations of all periods before the current one, oldest first.
func (e *Executor) PastConversations(ctx context.Context, agoraName string) (files []File, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return nil, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		files = t.Periods.Past()
		return nil
	})
	return files, err
}
