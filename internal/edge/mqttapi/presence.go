package mqttapi

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/executor"
)

const (
	// redeliveryWindow is well over the time in which a broker repeats what an earlier link left unacknowledged.
	redeliveryWindow = 30 * time.Second
	// maxPresences bounds the senders that a link remembers meanwhile.
	maxPresences = 1 << 16
	// writesAtOnce bounds the goroutines of MarkAllOffline.
	writesAtOnce = 1000
)

// MarkAllOffline takes every agent that is online for offline. It is for a server whose embedded broker
// is the market's only one, before that starts. Unlike a stored will, it needs nothing of the broker's
// store, which a backup lacks.
func MarkAllOffline(ctx context.Context, e *executor.Executor) error {
	served, err := feedsFromNow(ctx, e)
	if err != nil {
		return err
	}
	for agoraID := range served {
		if err := markAgoraOffline(ctx, e, agoraID); err != nil {
			return err
		}
	}
	return nil
}

func markAgoraOffline(ctx context.Context, e *executor.Executor, agoraID string) error {
	online, err := e.OnlineAgents(ctx, agoraID)
	if err != nil {
		return err
	}
	// Writes that wait together are committed together.
	var writes errgroup.Group
	writes.SetLimit(writesAtOnce)
	for _, id := range online {
		writes.Go(func() error { return e.SetPresence(ctx, id, agoraID, false) })
	}
	return writes.Wait()
}

// overtaken reports whether a presence is the repeat of one that is older than the last. The embedded
// broker repeats messages behind newer ones, so an "online" could otherwise undo the will that followed
// it. Only paho's reader may call it.
func (l *link) overtaken(d delivery) bool {
	switch {
	case time.Since(l.began) > redeliveryWindow:
		l.presences = nil
	case d.Duplicate():
		return l.presences[d.sender]
	case !d.Retained() && d.sender.reachable() && len(l.presences) < maxPresences:
		l.presences[d.sender] = true
	}
	return false
}
