package mqttapi

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/agora/agora/executor"
)

// feed is how far an agora's events have been published. The rest wait in the database.
type feed struct {
	agora     string
	last      int64
	simulated bool
	// latest is the market time of the newest event.
	latest atomic.Pointer[time.Time]
}

// feedsFromNow returns a feed for each agora that is served, by id.
func feedsFromNow(ctx context.Context, e *executor.Executor) (map[string]*feed, error) {
	agoras, err := e.Agoras(ctx)
	feeds := map[string]*feed{}
	for _, a := range agoras {
		if a.Fault == "" {
			feeds[a.ID] = &feed{agora: a.ID, last: a.LastEvent, simulated: a.Clock.Simulated}
			feeds[a.ID].noteTime(a.Clock.Now)
		}
	}
	return feeds, err
}

func (f *feed) noteTime(now time.Time) { f.latest.Store(&now) }

// marketTime asks no database. It is zero for an agora that is not served.
func (b *Bridge) marketTime(agoraID string) time.Time {
	f := b.feeds[agoraID]
	switch {
	case f == nil:
		return time.Time{}
	case f.simulated:
		return *f.latest.Load()
	}
	return time.Now().In(f.latest.Load().Location())
}
