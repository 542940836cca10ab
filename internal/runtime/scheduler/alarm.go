package scheduler

import (
	"context"
	"sync"
	"time"
)

// alarm rings at the earliest time that it has been given since it was reset.
type alarm struct {
	mu    sync.Mutex
	at    time.Time
	timer *time.Timer
}

func newAlarm() *alarm {
	a := &alarm{timer: time.NewTimer(time.Hour)}
	a.timer.Stop()
	return a
}

func (a *alarm) setNoLaterThan(at time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !at.IsZero() && (a.at.IsZero() || at.Before(a.at)) {
		a.at = at
		a.timer.Reset(time.Until(at))
	}
}

func (a *alarm) reset() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.at = time.Time{}
	a.timer.Stop()
}

// wait reports whether the alarm rang before ctx ended. The caller must then reset it.
func (a *alarm) wait(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-a.timer.C:
		return true
	}
}
