package scheduler

import (
	"context"
	"log/slog"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/metrics"
	"github.com/agora/agora/internal/store"
)

// observe counts and logs what a turn has committed.
func (m *Market) observe(outcome exchange.Outcome) {
	counts := m.scheduler.options.Metrics
	counts.Steps.WithLabelValues(m.id).Add(float64(outcome.Steps))
	counts.Receipts.WithLabelValues(m.id).Add(float64(outcome.Sales))
	for _, code := range outcome.Refusals {
		counts.Refusals.WithLabelValues(m.id, string(code)).Inc()
	}
	for _, s := range outcome.Headlines {
		level := slog.LevelDebug
		if s.Status == engine.Paused {
			level = slog.LevelInfo
		}
		m.Log.Log(m.scheduler.background, level, "conversation "+string(s.Status), "agent", s.Agent, "state", s.State,
			"spent", s.Spent, "reason", s.Reason)
	}
}

// Backlogs returns what waits in each agora, and how many writes wait for the database.
func (s *Scheduler) Backlogs() (agoras []metrics.Backlog, writes int64) {
	ctx, cancel := context.WithTimeout(s.background, store.ProbeTimeout)
	defer cancel()
	for id, m := range s.Markets() {
		files, lag := m.Files.stale.behind()
		backlog := metrics.Backlog{Agora: id, Queues: map[string]int64{"files": files}, FileLag: lag}
		var busy, outgoing int64
		err := s.read(ctx, func(tx *store.Tx) error {
			books := tx.Books(id)
			busy, outgoing = books.Conversations.CountBusy(), books.Outbox.Count()
			return nil
		})
		if err == nil {
			backlog.Queues["evaluations"], backlog.Queues["outbox"] = busy, outgoing
		}
		agoras = append(agoras, backlog)
	}
	return agoras, s.store.Waiting()
}
