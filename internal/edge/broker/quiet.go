package broker

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"
)

// quietHandler drops warnings beyond one a second, after the first 50: any client can cause them.
type quietHandler struct {
	slog.Handler
	warnings *rate.Limiter
}

func limitWarnings(log *slog.Logger) *slog.Logger {
	return slog.New(quietHandler{log.Handler(), rate.NewLimiter(rate.Every(time.Second), 50)})
}

func (h quietHandler) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelWarn && !h.warnings.Allow() {
		return nil
	}
	return h.Handler.Handle(ctx, record)
}
