// Package timing reads and writes durations, and waits in a way that a context can end.
package timing

import (
	"context"
	"time"
)

// Sleep returns false if ctx ends first.
func Sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}
