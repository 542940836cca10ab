package scheduler

import (
	"context"
	"time"
)

// wakeUp remembers one raising.
type wakeUp chan struct{}

func (w wakeUp) raise() {
	select {
	case w <- struct{}{}:
	default:
	}
}

// repeat calls work at once, whenever w is raised, and at least once a beat.
func (s *Scheduler) repeat(ctx context.Context, w wakeUp, work func()) {
	for ctx.Err() == nil {
		work()
		select {
		case <-w:
		case <-time.After(s.beat()):
		case <-ctx.Done():
		}
		s.store.Woken(ctx)
		// The work that follows covers a raising that has come since.
		select {
		case <-w:
		default:
		}
	}
}
