package mqttapi

import (
	"context"
	"encoding/json"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/timing"
)

const (
	// eventsInFlight is small, since outgoing messages share the connection.
	eventsInFlight = 32
	// unwatchedPause is how long events gather before they are passed over together.
	unwatchedPause = 100 * time.Millisecond
)

// sendEvents waits for a batch of events and publishes it.
func (b *Bridge) sendEvents(ctx context.Context, l *link, f *feed) error {
	events, err := b.executor.Events(ctx, f.agora, f.last)
	if err != nil {
		return err
	}
	f.noteTime(events[len(events)-1].Now)
	if b.watched != nil && !b.watched(f.agora) {
		f.last = events[len(events)-1].ID
		return b.passOver(ctx, f)
	}
	for len(events) > 0 && ctx.Err() == nil {
		batch, err := encodeEvents(f.agora, events[:min(len(events), eventsInFlight)])
		if err != nil {
			return err
		}
		sent := l.publish(batch...)
		if sent == 0 {
			break
		}
		f.last, events = events[sent-1].ID, events[sent:]
	}
	return nil
}

// passOver skips the events that nobody would get. Publishing them costs more than their steps did.
func (b *Bridge) passOver(ctx context.Context, f *feed) error {
	timing.Sleep(ctx, unwatchedPause)
	// In this order, whoever subscribes later has missed only what happened before.
	a, err := b.executor.Agora(ctx, f.agora)
	if err == nil && !b.watched(f.agora) {
		f.last = a.LastEvent
		f.noteTime(a.Clock.Now)
	}
	return err
}

func encodeEvents(agoraID string, events []executor.Event) (batch []publication, err error) {
	for _, event := range events {
		payload, err := json.Marshal(event)
		if len(payload) > maxOutgoing {
			// The id still tells a viewer what to fetch over REST.
			payload, err = json.Marshal(executor.Event{ID: event.ID, Type: event.Type, Now: event.Now, Agent: event.Agent})
		}
		if err != nil {
			return nil, err
		}
		batch = append(batch, publication{eventsTopic(agoraID), payload})
	}
	return batch, nil
}
