package mqttapi

import (
	"context"
	"maps"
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

// feed returns nil for an agora that is not served.
func (b *Bridge) feed(agoraID string) *feed { return (*b.feeds.Load())[agoraID] }

// addFeeds gives a feed to each agora that lacks one, and returns those. The caller must not run two at once.
func (b *Bridge) addFeeds(ctx context.Context) (added map[string]*feed, err error) {
	added, err = feedsFromNow(ctx, b.executor)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(*b.feeds.Load())
	maps.DeleteFunc(added, func(id string, _ *feed) bool { return all[id] != nil })
	maps.Copy(all, added)
	b.feeds.Store(&all)
	return added, nil
}

// followAgoras hands publish the feeds of the agoras that reloads add, until ctx ends.
func (b *Bridge) followAgoras(ctx context.Context, publish func(map[string]*feed)) {
	reloaded, stop := b.executor.WatchAgoras()
	defer stop()
	b.repeat(ctx, "look for new agoras", func() error {
		for {
			added, err := b.addFeeds(ctx)
			if err != nil {
				return err
			}
			publish(added)
			select {
			case <-reloaded:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	})
}

func (f *feed) noteTime(now time.Time) { f.latest.Store(&now) }

// marketTime asks no database. It is zero for an agora that is not served.
func (b *Bridge) marketTime(agoraID string) time.Time {
	f := b.feed(agoraID)
	switch {
	case f == nil:
		return time.Time{}
	case f.simulated:
		return *f.latest.Load()
	}
	return time.Now().In(f.latest.Load().Location())
}
