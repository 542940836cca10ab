package mqttapi

import (
	"context"
	"math/bits"
	"time"

	"github.com/agora/agora/internal/timing"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second
)

// retry makes attempts until one succeeds, and returns false if ctx ends first.
func (b *Bridge) retry(ctx context.Context, task string, attempt func() error) bool {
	pause := firstPause
	for count := uint(1); ctx.Err() == nil; count++ {
		err := attempt()
		if err == nil {
			return true
		}
		// Only attempts 1, 2, 4, 8… are logged, so that a long outage does not flood the log.
		if ctx.Err() == nil && bits.OnesCount(count) == 1 {
			b.log.Error("cannot "+task+", and will try again", "error", err, "attempt", count)
		}
		timing.Sleep(ctx, pause)
		pause = min(2*pause, longestPause)
	}
	return false
}

// repeat does a task over and over until ctx ends.
func (b *Bridge) repeat(ctx context.Context, task string, once func() error) {
	for ctx.Err() == nil {
		b.retry(ctx, task, once)
	}
}
