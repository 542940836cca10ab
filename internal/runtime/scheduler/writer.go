package scheduler

import (
	"context"
	"errors"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// Writer commits an agora's turns in one share of the database's writer. However many turns
// it has waiting, those of another share wait for one of them at most.
type Writer struct {
	market *Market
	share  string
}

// For returns the writer for what an agent has asked for or set off.
func (m *Market) For(agentName string) Writer { return Writer{m, agora.ID(agentName)} }

// Write commits a turn, and then sets off what follows from it. The change must not wait for anything.
func (w Writer) Write(ctx context.Context, change func(*exchange.Turn) error) error {
	return w.writeTx(ctx, func(_ *store.Tx, t *exchange.Turn) error { return change(t) })
}

// txChange is a change that also needs the scheduler's own tables, such as the leases.
type txChange func(*store.Tx, *exchange.Turn) error

// writeTx first runs the rest of a plan that the change must not cut short, in turns of its own.
func (w Writer) writeTx(ctx context.Context, change txChange) error {
	for {
		err := w.attempt(ctx, change)
		unfinished, ok := errors.AsType[*exchange.PlanUnfinished](err)
		if !ok {
			return err
		}
		err = w.market.For(unfinished.Agent).Write(ctx, func(t *exchange.Turn) error {
			return t.Conversations.Resume(unfinished.Agent)
		})
		if err != nil {
			return err
		}
	}
}

func (w Writer) attempt(ctx context.Context, change txChange) error {
	m := w.market
	return m.aroundDamage(ctx, func() error {
		return w.transact(ctx, func(tx *store.Tx) (exchange.Outcome, error) {
			return m.Exchange().Change(tx, m.now(), func(t *exchange.Turn) error {
				if err := t.Authorize(access.RequestIn(ctx)); err != nil {
					return err
				}
				if m.stepper == nil {
					t.Backlog = m.arrivals.oldest()
				}
				return change(tx, t)
			})
		})
	})
}

func (w Writer) transact(ctx context.Context, turn func(*store.Tx) (exchange.Outcome, error)) error {
	m := w.market
	err := m.scheduler.writeFor(ctx, store.Share{Lane: m.id, Agent: w.share}, func(tx *store.Tx) error {
		outcome, err := turn(tx)
		tx.OnCommit(func() { m.committed(outcome) })
		return err
	})
	if errors.Is(err, store.ErrFailed) {
		// It may have been committed all the same.
		m.timers.recoverSoon(retryAfter)
	}
	return err
}
