package scheduler

import (
	"context"

	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// Reconfigure puts a new configuration in force, from one turn to the next, or else keeps the old one.
// The caller must not run two at once.
func (m *Market) Reconfigure(ctx context.Context, settings exchange.Settings) (*exchange.Handover, error) {
	old, next := m.Exchange(), m.newExchange(settings)
	handover, err := old.HandOverTo(next)
	if err != nil {
		return nil, err
	}
	m.prepareFingerprint(next)
	err = m.Read(ctx, func(t *exchange.Turn) error {
		handover.Prepare(t)
		return nil
	})
	if err != nil {
		return nil, err
	}
	defer m.scheduler.configured.Raise("")
	err = m.writeTx(ctx, func(_ *store.Tx, t *exchange.Turn) error {
		if err := handover.Complete(t); err != nil {
			return err
		}
		// Not after the commit, since other turns follow within this transaction.
		m.exchange.Store(next)
		return nil
	})
	if err != nil {
		m.exchange.Store(old)
		return nil, err
	}
	return handover, nil
}

// prepareFingerprint spares the writer that work.
func (m *Market) prepareFingerprint(market *exchange.Market) {
	if m.Shared() && !m.scheduler.options.Passive {
		market.Fingerprint()
	}
}
