package scheduler

import (
	"context"
	"errors"
	"log/slog"

	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// aroundDamage sets aside each damaged conversation that an attempt meets, and makes it again.
func (m *Market) aroundDamage(ctx context.Context, attempt func() error) error {
	var last store.Damage
	for {
		err := attempt()
		damage, found := errors.AsType[*store.Damage](err)
		if !found || damage.Agent == last.Agent && damage.Mission == last.Mission {
			return err
		}
		last = *damage
		if err := m.setAside(ctx, damage); err != nil {
			return err
		}
	}
}

func (m *Market) setAside(ctx context.Context, damage *store.Damage) error {
	var done bool
	err := m.transact(ctx, func(tx *store.Tx) (exchange.Outcome, error) {
		outcome, changed := m.Exchange().SetAside(tx, m.scheduler.store.Now(), damage)
		done = changed
		return outcome, nil
	})
	if err == nil && done {
		m.scheduler.options.Metrics.Damaged.WithLabelValues(m.id).Inc()
		m.Log.Error("a damaged conversation is set aside: import its file or clear it", "agent", damage.Agent, "error",
			damage.Cause, stackOf(damage))
		m.timers.recoverSoon(0)
	}
	return err
}

// stackOf returns an empty attribute, which is not logged, unless a panic was the cause.
func stackOf(damage *store.Damage) slog.Attr {
	if panicked, ok := errors.AsType[*exchange.Panic](damage.Cause); ok {
		return slog.String("stack", string(panicked.Stack))
	}
	return slog.Attr{}
}
