package scheduler

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/timing"
)

const (
	defaultRetention = 7 * 24 * time.Hour
	pruneInterval    = 10 * time.Minute
)

// keepPruned deletes what has outlived Options.Retention.
func (s *Scheduler) keepPruned() {
	ctx, retention := labelled(s.background, "prune"), cmp.Or(s.options.Retention, defaultRetention)
	for wait := min(retention, time.Minute); retention > 0 && timing.Sleep(ctx, wait); wait = min(retention,
		pruneInterval) {
		before := s.store.Now().Add(-retention)
		var errs []error
		for _, m := range s.sortedMarkets() {
			errs = append(errs, s.prune(ctx, m.id, func(tx *store.Tx) bool { return tx.Books(m.id).Prune(before) }))
			errs = append(errs, m.pruneOffers(ctx, before))
		}
		errs = append(errs, s.prune(ctx, store.Unordered, func(tx *store.Tx) bool { return tx.PruneRequests(before) }))
		if err := errors.Join(errs...); err != nil && ctx.Err() == nil {
			s.options.Logger.Error("pruning failed and will be tried again", "error", err)
		}
	}
}

// prune deletes in many short writes, so that steps get in between.
func (s *Scheduler) prune(ctx context.Context, lane string, some func(*store.Tx) (more bool)) (err error) {
	for more := true; more && err == nil; {
		err = s.write(ctx, lane, func(tx *store.Tx) error {
			more = some(tx)
			return nil
		})
	}
	return err
}

// pruneOffers finds the obsolete offers on snapshots, so that the writer only deletes.
func (m *Market) pruneOffers(ctx context.Context, before time.Time) error {
	for after := ""; ; {
		var obsolete []string
		err := m.Read(ctx, func(t *exchange.Turn) error {
			obsolete, after = t.Ledger.Offers.Obsolete(after, before, t.Now)
			return nil
		})
		if err == nil && len(obsolete) > 0 {
			err = m.scheduler.write(ctx, m.id, func(tx *store.Tx) error {
				m.look(tx).Ledger.Offers.Delete(obsolete)
				return nil
			})
		}
		if err != nil || after == "" {
			return err
		}
	}
}
