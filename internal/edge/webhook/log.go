package webhook

import (
	"context"
	"log/slog"
	"time"

	"github.com/agora/agora/internal/store"
)

func (w *worker) noteAttempt(d store.WebhookDelivery) {
	about := []any{"id", d.ID, "type", d.Type, "attempts", d.Attempts}
	outcome := "retried"
	switch d.Status {
	case store.DeliveryDelivered:
		outcome = d.Status
		if w.failing {
			w.logSeldom(slog.LevelInfo, "the webhook is delivered again", about...)
		}
	case store.DeliveryFailed:
		outcome = d.Status
		w.log.Error("a webhook's delivery failed and is given up", append(about, "error", d.Error)...)
	default:
		w.logSeldom(slog.LevelWarn, "a webhook's delivery failed and will be tried again", append(about, "error", d.Error)...)
	}
	w.failing = d.Status != store.DeliveryDelivered
	w.sender.attempts.WithLabelValues(w.agora, w.ID, outcome).Inc()
}

func (w *worker) noteDropped(dropped int64) {
	const message = "the webhook's backlog is full, and its oldest deliveries were dropped"
	if w.dropped < 0 || dropped > w.dropped && w.logSeldom(slog.LevelError, message, "dropped", dropped-w.dropped) {
		w.dropped = dropped
	}
}

func (w *worker) logDatabaseError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		w.logSeldom(slog.LevelError, "the webhook's queue failed and will be tried again", "error", err)
	}
}

// logSeldom writes a message at most once in a logInterval, and reports whether it did.
func (w *worker) logSeldom(level slog.Level, message string, attributes ...any) bool {
	if time.Since(w.logged[message]) < logInterval {
		return false
	}
	w.logged[message] = time.Now()
	w.log.Log(context.Background(), level, message, attributes...)
	return true
}
